/* Stands in for the runtime and the C library, so that an image is small enough to fuzz. */
void nxp_hook_v2(void)
{
}

long long nxp_tail_depth_v2;

void nxp_tail_hook_v2(void)
{
}

void nxp_personality_v2(void)
{
}

void __main(void)
{
}

int DllMainCRTStartup(void)
{
    return 1;
}
