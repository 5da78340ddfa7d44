/* Where this host has a file that a Win64 program named: at that path, or behind Wine's drives. */
#ifndef IMAGE_HOST_PATH_H
#define IMAGE_HOST_PATH_H

/* This host's name for the path, for the caller to free. */
char *host_path_of(const char *win64_path);

#endif
