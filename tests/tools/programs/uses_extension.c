/* Prints the answer to a query, as any program with its own SQLite would: DATABASE EXTENSION QUERY.
 */
/* lint-flags: -idirafter /usr/include */
#include <sqlite3.h>
#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names)
{
    (void)unused;
    (void)names;
    return count < 1 || printf("%s\n", values[0]) < 0;
}

int main(int argc, char **argv)
{
    sqlite3 *database = NULL;
    char *message = NULL;

    if (argc != 4 || sqlite3_open(argv[1], &database) != SQLITE_OK)
        return 2;
    sqlite3_enable_load_extension(database, 1);
    if (sqlite3_load_extension(database, argv[2], NULL, &message) == SQLITE_OK)
        sqlite3_exec(database, argv[3], print_row, NULL, &message);
    if (message)
        printf("error: %s\n", message);
    return sqlite3_close(database) != SQLITE_OK || message;
}
