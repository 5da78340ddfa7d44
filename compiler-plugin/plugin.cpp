/* Registers the pass with Clang, last in the optimiser. Built once for each version of LLVM. */
#include "pass/pass.h"

#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#if __has_include(<llvm/Plugins/PassPlugin.h>)
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace
{

llvm::cl::list<std::string> rules("nxprof-rule", llvm::cl::desc("An nxprof filter rule"));

struct NexusProfilerPass : llvm::PassInfoMixin<NexusProfilerPass> {
    static llvm::PreservedAnalyses run(llvm::Module &module, llvm::ModuleAnalysisManager &)
    {
        std::vector<const char *> lines;
        error_info error = {};

        for (const std::string &rule : rules)
            lines.push_back(rule.c_str());
        if (!pass_run(llvm::wrap(&module), lines.data(), lines.size(), &error))
            module.getContext().emitError(llvm::Twine(error.message) + "\n  hint: " + error.hint);
        return llvm::PreservedAnalyses::none();
    }

    static bool isRequired()
    {
        return true;
    }
};

void register_pass(llvm::PassBuilder &builder)
{
    /* Clang registers its sanitizers after its plugins, and the pass must follow them, as it does
     * on the bitcode route. So it asks for its place only once the pipeline is being built. */
    builder.registerPipelineStartEPCallback([&builder](auto &&...) {
        builder.registerOptimizerLastEPCallback(
            [](llvm::ModulePassManager &passes, auto...) { passes.addPass(NexusProfilerPass()); });
    });
    builder.registerPipelineParsingCallback(
        [](llvm::StringRef name, llvm::ModulePassManager &passes, auto) {
            if (name == "nxprof")
                passes.addPass(NexusProfilerPass());
            return name == "nxprof";
        });
}

} // namespace

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo()
{
    llvm::PassPluginLibraryInfo info = {};

    info.APIVersion = LLVM_PLUGIN_API_VERSION;
    info.PluginName = "nxprof";
    info.PluginVersion = NXP_VERSION;
    info.RegisterPassBuilderCallbacks = register_pass;
    return info;
}
