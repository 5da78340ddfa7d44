#include "host/shield.h"

#include "host/copy.h"
#include "host/resident.h"
#include "host/state.h"
#include "modules/image.h"
#include "modules/loaded.h"
#include "modules/pages.h"

static bool is_loaded(const void *image)
{
    NXP_FOR_EACH_LOADED(loaded)
    {
        if (loaded->DllBase == image)
            return true;
    }
    return false;
}

/* The image's own record, or that of no image or of one that has gone. NULL if all are taken. */
static nxp_shielded *record_of(const void *image)
{
    nxp_shielded *all = nxp_host_state->resident.shielded;

    for (size_t i = 0; i < NXP_SHIELDED_IMAGES && all[i].image; i++) {
        if (all[i].image == image)
            return &all[i];
    }
    for (size_t i = 0; i < NXP_SHIELDED_IMAGES; i++) {
        if (!all[i].image || !is_loaded(all[i].image)) {
            all[i].image = image;
            return &all[i];
        }
    }
    return NULL;
}

/* winternl.h gives the field no name, so it is changed only if it holds just what the image's
 * header says. An instrumented DLL without an entry point gets one, or it would not hear of exit.
 */
static void cover_entry(LDR_DATA_TABLE_ENTRY *loaded, nxp_shielded *shielded)
{
    uint8_t *image = loaded->DllBase;
    const IMAGE_NT_HEADERS64 *headers = nxp_image_headers(image);
    DWORD rva = headers->OptionalHeader.AddressOfEntryPoint;
    void *entry = rva ? image + rva : NULL;
    size_t table_size = 0;

    if (!(headers->FileHeader.Characteristics & IMAGE_FILE_DLL) || loaded->Reserved3[0] != entry ||
        (!entry && !nxp_image_table(image, &table_size)))
        return;
    shielded->entry = (nxp_entry_point)entry;
    loaded->Reserved3[0] = nxp_copy_place(nxp_resident_entry);
}

#define ADDRESS_OF(place) nxp_resident_callback_##place,

/* Each place has a function of its own, so this is safe while the loader walks the array. A
 * callback outside the image is already ours, or another tool's. */
static void cover_callbacks(const uint8_t *image, nxp_shielded *shielded)
{
    static const void *const ours[NXP_SHIELDED_CALLBACKS] = {NXP_CALLBACK_PLACES(ADDRESS_OF)};
    PIMAGE_TLS_CALLBACK *callbacks = nxp_image_tls_callbacks(image);
    size_t size = nxp_image_headers(image)->OptionalHeader.SizeOfImage;

    for (size_t i = 0; callbacks && i < NXP_SHIELDED_CALLBACKS && callbacks[i]; i++) {
        PIMAGE_TLS_CALLBACK cover = (PIMAGE_TLS_CALLBACK)nxp_copy_place(ours[i]);

        if (callbacks[i] == cover || (uintptr_t)callbacks[i] - (uintptr_t)image >= size)
            continue;
        shielded->callbacks[i] = callbacks[i];
        nxp_pointer_swap((const void **)&callbacks[i], (const void *)shielded->callbacks[i],
                         (const void *)cover);
    }
}

void nxp_shield_raise(void)
{
    wchar_t system[MAX_PATH + 1];
    int length = (int)GetSystemDirectoryW(system, MAX_PATH);

    if (length == 0 || length >= MAX_PATH)
        return;
    system[length++] = L'\\';
    NXP_FOR_EACH_LOADED(loaded)
    {
        const UNICODE_STRING *path = &loaded->FullDllName;
        bool is_systems =
            path->Length / 2 > length &&
            CompareStringOrdinal(path->Buffer, length, system, length, TRUE) == CSTR_EQUAL;
        nxp_shielded *shielded = is_systems ? NULL : record_of(loaded->DllBase);

        if (!shielded || !nxp_image_is_win64(loaded->DllBase))
            continue;
        cover_entry(loaded, shielded);
        cover_callbacks(loaded->DllBase, shielded);
    }
}
