// Counts the words of a made-up book that are on a list.
#include <cstdio>
#include <string>
#include <vector>

using word_list = std::vector<std::string>;

[[gnu::noinline]] static bool is_listed(const std::string &word, const word_list &list)
{
    for (const std::string entry : list) // NOLINT: the tutorial finds this fault
        if (entry == word)
            return true;
    return false;
}

[[gnu::noinline]] static word_list make_words(int count, int step)
{
    word_list words;

    for (int i = 0; i < count; i++)
        words.push_back("a rather long word, number " + std::to_string(i * step % 1000));
    return words;
}

int main()
{
    const word_list book = make_words(5000, 7), list = make_words(100, 3);
    int listed = 0;

    for (const std::string &word : book)
        listed += is_listed(word, list);
    std::printf("%d words are on the list\n", listed);
}
