; IR from another front end: no marks from Clang, no line table, and a personality of its own.
;
; RUN(CHECK) -S
source_filename = "/src/other.lang"
target triple = "x86_64-w64-windows-gnu"

declare i32 @other_personality(...)

; CHECK-LABEL: {{^}}handled:
; CHECK: .seh_handler nxp_personality_v2_after_other_personality
; CHECK: "handled\000handled\000other\000/src/other.lang\000
define void @handled() personality ptr @other_personality {
  ret void
}

; CHECK: "crate::main\000_RNvC5crate4main\000
define void @_RNvC5crate4main() {
  ret void
}

; Its code is somewhere else.
; CHECK-NOT: borrowed
define available_externally void @borrowed() {
  ret void
}
