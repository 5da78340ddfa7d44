/* The LLVM-C functions that the pass calls, as one table: `llvm.GetFirstFunction(module)`.
 *
 * The plugin fills it when Clang loads it, and the bitcode tool from a library that it finds at run
 * time. Only functions that are the same in every supported LLVM belong here. */
#ifndef PASS_LLVM_API_H
#define PASS_LLVM_API_H

#include <llvm-c/Comdat.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>

/* clang-format off */
#define PASS_LLVM_FUNCTIONS(X)                                                                     \
    X(AddAlias2) X(AddAttributeAtIndex) X(AddCallSiteAttribute) X(AddFunction) X(AddGlobal)        \
    X(AddIncoming) X(AppendBasicBlockInContext) X(AppendModuleInlineAsm) X(BuildBr) X(BuildCall2)  \
    X(BuildCallWithOperandBundles) X(BuildCleanupPad) X(BuildCleanupRet) X(BuildCondBr)            \
    X(BuildExtractValue) X(BuildICmp) X(BuildInvoke2) X(BuildLoad2) X(BuildPhi) X(BuildRet)        \
    X(ConstInt) X(ConsumeError) X(CountBasicBlocks) X(CountIncoming)               \
    X(CreateBuilderInContext) X(CreateEnumAttribute) X(CreateOperandBundle)                        \
    X(CreatePassBuilderOptions) X(CreateStringAttribute) X(DIFileGetDirectory)                     \
    X(DIFileGetFilename) X(DILocationGetLine) X(DILocationGetScope) X(DIScopeGetFile)              \
    X(DISubprogramGetLine) X(DisposeBuilder) X(DisposeOperandBundle) X(DisposePassBuilderOptions)  \
    X(FunctionType) X(GetAsString) X(GetBasicBlockParent) X(GetBasicBlockTerminator)               \
    X(GetBasicBlocks) X(GetCallSiteEnumAttribute) X(GetCallSiteStringAttribute)                    \
    X(GetCalledFunctionType) X(GetCalledValue) X(GetComdat) X(GetEntryBasicBlock)                  \
    X(GetEnumAttributeAtIndex) X(GetEnumAttributeKindForName) X(GetFirstFunction)                  \
    X(GetFirstInstruction) X(GetGlobalParent) X(GetIncomingBlock) X(GetIncomingValue)              \
    X(GetInlineAsm) X(GetInlineAsmAsmString) X(GetInstructionOpcode) X(GetInstructionParent)       \
    X(GetIntrinsicDeclaration) X(GetLinkage) X(GetMDKindIDInContext) X(GetModuleContext)           \
    X(GetNamedFunction) X(GetNamedGlobal) X(GetNextBasicBlock) X(GetNextFunction)                  \
    X(GetNextInstruction) X(GetNormalDest) X(GetNumArgOperands) X(GetNumOperandBundles)            \
    X(GetNumOperands) X(GetNumSuccessors) X(GetOperand) X(GetOperandBundleAtIndex)                 \
    X(GetOperandBundleTag) X(GetOrInsertComdat) X(GetParams) X(GetPersonalityFn) X(GetReturnType)  \
    X(GetSection) X(GetSourceFileName) X(GetStringAttributeAtIndex) X(GetStringAttributeValue)     \
    X(GetSubprogram) X(GetSuccessor) X(GetTailCallKind) X(GetTarget) X(GetTypeKind)                \
    X(GetValueName2) X(GlobalGetValueType) X(HasPersonalityFn) X(InsertBasicBlockInContext)        \
    X(InsertIntoBuilder) X(InstructionClone) X(InstructionEraseFromParent)                         \
    X(InstructionGetDebugLoc) X(InstructionRemoveFromParent) X(Int32TypeInContext)                 \
    X(Int64TypeInContext) X(Int8TypeInContext) X(IsAConstant) X(IsAConstantDataArray)              \
    X(IsAConstantInt) X(IsAFunction) X(IsAInlineAsm) X(IsDeclaration) X(IsUndef) \
    X(LookupIntrinsicID) X(MDNodeInContext2) X(MDStringInContext2) X(MetadataAsValue)              \
    X(PointerTypeInContext) X(PositionBuilderAtEnd) X(PositionBuilderBefore)                       \
    X(RemoveCallSiteEnumAttribute) X(RemoveEnumAttributeAtIndex) X(RemoveStringAttributeAtIndex)   \
    X(ReplaceAllUsesWith) X(RunPasses) X(SetComdat) X(SetCurrentDebugLocation2) X(SetLinkage)      \
    X(SetMetadata) X(SetNormalDest) X(SetOperand) X(SetPersonalityFn) X(SetTailCallKind)           \
    X(SetVisibility) X(SetVolatile) X(StructTypeInContext) X(TypeOf) X(ValueAsMetadata)            \
    X(VoidTypeInContext)
/* clang-format on */

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a member's name. */
#define LLVM_API_MEMBER(name) __typeof__(LLVM##name) *name;

typedef struct {
    PASS_LLVM_FUNCTIONS(LLVM_API_MEMBER)
} llvm_api;

extern llvm_api llvm;

#endif
