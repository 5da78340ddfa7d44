/* Reads a loaded image's own headers and unwind data. Takes no lock, unlike the system's lookup. */
#ifndef NXP_RUNTIME_IMAGE_H
#define NXP_RUNTIME_IMAGE_H

#include "base/base.h"

extern IMAGE_DOS_HEADER __ImageBase;

const IMAGE_NT_HEADERS64 *nxp_image_headers(const uint8_t *base);

/* The .nxprof section, or NULL with a size of 0. */
const uint8_t *nxp_image_table(const uint8_t *base, size_t *size);

/* False of a .NET assembly for any processor, and of an image that has wiped its headers. */
bool nxp_image_is_win64(const uint8_t *base);

/* An array that ends in NULL, or NULL. */
PIMAGE_TLS_CALLBACK *nxp_image_tls_callbacks(const uint8_t *base);

uint64_t nxp_image_build_id(const uint8_t *base);

/* The function-table entry that covers `rva`, or NULL. */
const RUNTIME_FUNCTION *nxp_image_function(const uint8_t *base, uint32_t rva);

/* How far the function's prologue moves rsp, apart from realignment. */
uint32_t nxp_image_frame_size(const uint8_t *base, const RUNTIME_FUNCTION *function);

/* The size of the unwind data of a function that has no handler. */
size_t nxp_image_unwind_size(const uint8_t *base, const RUNTIME_FUNCTION *function);

#endif
