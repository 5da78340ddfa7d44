/* Each way in which an endless type gets into a function's name. */
/* lint-flags: -DLEVELS=2 */
#include "endless.h"

template <class T> int declared_first(T *);

template <class T> static int internal(T)
{
    return 1;
}

template <class... Ts> int in_pack()
{
    return 1;
}

template <class T> int wrapped()
{
    return 1;
}

template <class T> struct Holder {
    struct Inner {
    };

    operator T() const
    {
        return T{1};
    }

    static int member()
    {
        return 1;
    }
};

template <int (*Function)()> int by_address()
{
    return Function();
}

template <class T> int specialised()
{
    return 0;
}

template <> int specialised<Endless>()
{
    return 1;
}

int main()
{
    Endless value = Holder<Endless>();
    auto generic = [](auto) { return 1; };
    int calls = value.member + in_header(value) + declared_first(&value) + internal(value) +
                generic(value) + in_pack<int, Endless>() + wrapped<const Endless *>() +
                wrapped<Endless(&)[2]>() + wrapped<void (*)(Endless)>() +
                wrapped<int Endless::*>() + wrapped<Holder<Endless>::Inner>() +
                by_address<Holder<Endless>::member>() + specialised<Endless>();

    return calls == 13 ? 0 : 1;
}

template <class T> int declared_first(T *)
{
    return 1;
}
