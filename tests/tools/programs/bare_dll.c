/* Stands in for the runtime and the C library, so that an image is small enough to fuzz. */
void nxp_hook_v1(void)
{
}

long long nxp_tail_depth_v1;

void nxp_tail_hook_v1(void)
{
}

void nxp_personality_v1(void)
{
}

void __main(void)
{
}

int DllMainCRTStartup(void)
{
    return 1;
}
