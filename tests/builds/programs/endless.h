/* A short symbol whose name doubles with each of LEVELS. */
#ifndef ENDLESS_H
#define ENDLESS_H

template <class A, class B> struct Pair {
    int member;
};
template <int N> struct Deep {
    using type = Pair<typename Deep<N - 1>::type, typename Deep<N - 1>::type>;
};
template <> struct Deep<0> {
    using type = int;
};
using Endless = Deep<LEVELS>::type;

template <class T> int in_header(T)
{
    return 1;
}

#endif
