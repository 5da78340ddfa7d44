#include "front_end/spelling.h"

using namespace clang;

double Spelling::of_function(const FunctionDecl &function)
{
    const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs();
    double size = arguments ? of_arguments(arguments->asArray()) : 0;

    if (const auto *conversion = dyn_cast<CXXConversionDecl>(&function))
        size += of_type(conversion->getConversionType());
    return size;
}

double Spelling::of_arguments(ArrayRef<TemplateArgument> arguments)
{
    double size = 0;

    for (const TemplateArgument &argument : arguments)
        size += of_argument(argument) + sizeof ",";
    return size;
}

double Spelling::of_argument(const TemplateArgument &argument)
{
    switch (argument.getKind()) {
    case TemplateArgument::Type:
        return of_type(argument.getAsType());
    case TemplateArgument::Pack:
        return of_arguments(argument.getPackAsArray());
    case TemplateArgument::Template:
        return of_declaration(argument.getAsTemplate().getAsTemplateDecl());
    case TemplateArgument::Declaration:
        return of_declaration(argument.getAsDecl()) + of_type(argument.getParamTypeForDecl());
    default:
        return of_type(argument.getNonTypeTemplateArgumentType());
    }
}

/* With the namespaces and classes around it. Clang spells no function around it. */
double Spelling::of_declaration(const Decl *declaration)
{
    const auto *named = dyn_cast_or_null<NamedDecl>(declaration);
    double size = 0;

    if (!declaration || isa<TranslationUnitDecl>(declaration))
        return 0;
    if (named && named->getIdentifier())
        size += named->getIdentifier()->getLength();
    if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(declaration))
        size += of_arguments(instance->getTemplateArgs().asArray());
    if (!declaration->getDeclContext()->isFunctionOrMethod())
        size += of_declaration(Decl::castFromDeclContext(declaration->getDeclContext()));
    return size;
}

double Spelling::of_type(QualType type)
{
    if (type.isNull())
        return 0;

    const Type *canonical = type.getCanonicalType().getTypePtr();
    if (auto found = known.find(canonical); found != known.end())
        return found->second;

    double size = of_new_type(*canonical) + 1;
    known[canonical] = size;
    return size;
}

double Spelling::of_new_type(const Type &type)
{
    if (const auto *function = dyn_cast<FunctionProtoType>(&type)) {
        double size = of_type(function->getReturnType());

        for (QualType parameter : function->getParamTypes())
            size += of_type(parameter);
        return size;
    }
    if (const auto *member = dyn_cast<MemberPointerType>(&type))
        return of_declaration(member->getMostRecentCXXRecordDecl()) +
               of_type(member->getPointeeType());
    if (const auto *array = dyn_cast<ArrayType>(&type))
        return of_type(array->getElementType());
    if (const auto *atomic = dyn_cast<AtomicType>(&type))
        return of_type(atomic->getValueType());
    return of_declaration(type.getAsTagDecl()) + of_type(type.getPointeeType());
}
