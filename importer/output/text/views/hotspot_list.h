/* The hotspots once they are chosen and sorted, and the two ways to print them. */
#ifndef VIEWS_HOTSPOT_LIST_H
#define VIEWS_HOTSPOT_LIST_H

#include "output/text/views/hotspots.h"

typedef struct {
    const profile_procedure *procedure;
    double key, next_key; /* the second breaks ties */
} hotspot;

typedef struct {
    const loaded_run *run;
    time_kind time;
    int sort; /* never SORT_TIME */
    ARRAY_OF(hotspot) rows;
    size_t shown;
} hotspot_list;

void hotspot_list_print(const hotspot_list *list, bool short_names);
void hotspot_list_write(const hotspot_list *list, int format);

#endif
