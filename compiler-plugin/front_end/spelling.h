/* Estimates how long Clang would spell a function's name, without spelling it. A type is measured
 * once however often the name repeats it, so the time is linear where the name is exponential. */
#ifndef FRONT_END_SPELLING_H
#define FRONT_END_SPELLING_H

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/DenseMap.h>

/* For one translation unit. Sizes are in bytes, and doubles because they can pass any integer. */
class Spelling
{
  public:
    /* Of what a line table holds: no scope and no parameters. */
    double of_function(const clang::FunctionDecl &function);

  private:
    double of_arguments(llvm::ArrayRef<clang::TemplateArgument> arguments);
    double of_argument(const clang::TemplateArgument &argument);
    double of_declaration(const clang::Decl *declaration);
    double of_type(clang::QualType type);
    double of_new_type(const clang::Type &type);

    llvm::DenseMap<const clang::Type *, double> known;
};

#endif
