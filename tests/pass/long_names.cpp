// A short symbol whose name doubles with each level. Past the limit it stays mangled.
//
// RUN(CHECK,GNU) -S
// RUN(CHECK,MSVC) -S --target=x86_64-pc-windows-msvc

template <class A, class B> struct Pair {
};
template <int N> struct Deep {
    using type = Pair<typename Deep<N - 1>::type, typename Deep<N - 1>::type>;
};
template <> struct Deep<0> {
    using type = int;
};

template <class T> void within(T *)
{
}
template <class T> void beyond(T *)
{
}

// CHECK: "{{(void )?}}within<Pair<Pair<Pair<
template void within(Deep<9>::type *);

// GNU:  "_Z6beyondI4PairI{{[^\\]*}}\000_Z6beyond
// MSVC: "??$beyond@U?$Pair@{{[^\\]*}}\000??$beyond
template void beyond(Deep<14>::type *);
