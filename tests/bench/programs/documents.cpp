// Parses, walks and writes a YAML document as often as the argument says. It is mostly allocation.
/* lint-flags: -isystem build/sources/yaml-cpp/include */
#include <cstdio>
#include <cstdlib>
#include <string>
#include <yaml-cpp/yaml.h>

static std::string make_document()
{
    std::string text;

    for (int i = 0; i < 400; i++) {
        std::string number = std::to_string(i);

        text += "- name: service number " + number + "\n";
        text += "  ports: [80, 443, " + number + "]\n";
        text += "  labels: {tier: backend, owner: \"team of " + number + "\"}\n";
    }
    return text;
}

// NOLINTNEXTLINE(bugprone-exception-escape): a failure should end the run
extern "C" int main(int argc, char **argv)
{
    const std::string text = make_document();
    size_t entries = 0;

    for (long round = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1; round > 0; round--) {
        YAML::Node root = YAML::Load(text);

        for (const auto &service : root)
            entries += service["ports"].size() + service["name"].as<std::string>().size();
        entries += YAML::Dump(root).size();
    }
    std::printf("%zu entries\n", entries);
    return 0;
}
