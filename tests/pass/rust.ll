; Both of Rust's name schemes are demangled, and the legacy one loses its hash.
;
; RUN(CHECK) -S

; CHECK: "demo::work\000_ZN4demo4work17h
define void @_ZN4demo4work17h0123456789abcdefE() {
  ret void
}

; CHECK: "<&demo::Point as core::fmt::Debug>::fmt\000_ZN
define void @"_ZN52_$LT$$RF$demo..Point$u20$as$u20$core..fmt..Debug$GT$3fmt17h0123456789abcdefE"() {
  ret void
}

; CHECK: "demo::main::{{[{][{]closure[}][}]}}\000_ZN
define void @"_ZN4demo4main28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.7"() {
  ret void
}

; CHECK: "mycrate::example\000_RNv
define void @_RNvCs15kBYyAo9fc_7mycrate7example.llvm.7() {
  ret void
}

; A C++ name that only looks a little like one.
; CHECK: "a$LT$::h0123\000_ZN
define void @"_ZN5a$LT$5h0123E"() {
  ret void
}
