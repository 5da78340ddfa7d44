/* Keeps Clang from spelling an endless name just to give the pass a function's line.
 *
 * The drivers make Clang track lines, and it then spells each function's template arguments, which
 * can double with each level of nesting. Such a function gets no line table, and its place goes to
 * the pass by another way. Built once for each version of Clang. */
#include "front_end/place.h"
#include "front_end/spelling.h"
#include "support/names/demangle.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace
{

class LongNames : public ASTConsumer, ASTMutationListener
{
  public:
    explicit LongNames(CompilerInstance &compiler) : compiler(compiler)
    {
    }

    /* Each instance of a template comes here too, before the code generator sees it. */
    bool HandleTopLevelDecl(DeclGroupRef group) override
    {
        for (Decl *declaration : group)
            visit(*declaration);
        return true;
    }

    ASTMutationListener *GetASTMutationListener() override
    {
        return this;
    }

    /* Clang copies assumptions when code first names a function, which can be before its body. */
    void DeclarationMarkedUsed(const Decl *declaration) override
    {
        const auto *function = dyn_cast<FunctionDecl>(declaration);

        if (function && is_endless(*function))
            note_place(const_cast<FunctionDecl &>(*function));
    }

  private:
    bool is_endless(const FunctionDecl &function)
    {
        return !function.isTemplated() && !function.hasAttr<NoDebugAttr>() &&
               spelling.of_function(function) > static_cast<double>(DEMANGLE_MAX_SIZE);
    }

    void visit(Decl &declaration)
    {
        auto *function = dyn_cast<FunctionDecl>(&declaration);

        if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl, CXXRecordDecl>(declaration)) {
            for (Decl *member : cast<DeclContext>(declaration).noload_decls())
                visit(*member);
        } else if (function && function->doesThisDeclarationHaveABody() && is_endless(*function) &&
                   note_place(*function)) {
            function->addAttr(NoDebugAttr::CreateImplicit(compiler.getASTContext()));
        }
    }

    /* Notes the line and the path that the line table would have had, or those of the declaration
     * while there is no body. Returns whether the first note has the same path: stable ids depend
     * on it. */
    bool note_place(FunctionDecl &function)
    {
        const FunctionDecl *written = function.getTemplateInstantiationPattern();

        if (!written)
            written = &function;
        if (const FunctionDecl *definition = written->getDefinition())
            written = definition;

        PresumedLoc place = compiler.getSourceManager().getPresumedLoc(written->getLocation());
        llvm::SmallString<256> path;

        if (place.isInvalid())
            return false;
        if (!llvm::sys::path::is_absolute(place.getFilename()) &&
            !llvm::sys::path::is_absolute(mapped(place.getFilename())))
            path = mapped(compiler.getCodeGenOpts().DebugCompilationDir);
        llvm::sys::path::append(path, mapped(place.getFilename()));
        function.addAttr(OMPAssumeAttr::CreateImplicit(
            compiler.getASTContext(),
            PLACE_ASSUMPTION + std::to_string(place.getLine()) + ":" + llvm::toHex(path)));
        return first_paths.try_emplace(function.getCanonicalDecl(), path).first->second == path;
    }

    /* As -ffile-prefix-map asks. The last option that fits wins. */
    llvm::SmallString<256> mapped(StringRef text) const
    {
        llvm::SmallString<256> path = text;

        for (const auto &[from, to] : llvm::reverse(compiler.getCodeGenOpts().DebugPrefixMap))
            if (llvm::sys::path::replace_path_prefix(path, from, to))
                break;
        return path;
    }

    CompilerInstance &compiler;
    Spelling spelling;
    llvm::DenseMap<const Decl *, std::string> first_paths;
};

struct LongNamesAction : PluginASTAction {
    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override
    {
        return std::make_unique<LongNames>(compiler);
    }

    /* Whether to take part. Debug information that the user asked for stays whole. */
    bool ParseArgs(const CompilerInstance &compiler, const std::vector<std::string> &) override
    {
        return compiler.getLangOpts().CPlusPlus &&
               compiler.getCodeGenOpts().getDebugInfo() == llvm::codegenoptions::LocTrackingOnly;
    }

    ActionType getActionType() override
    {
        return AddBeforeMainAction;
    }
};

FrontendPluginRegistry::Add<LongNamesAction> registration("nxprof-long-names",
                                                          "Spares Clang endless names");

} // namespace
