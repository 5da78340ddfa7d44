/* tally FIRST LAST: plays a random program of threads for each seed, and prints who can have ended
 * each of its waits: "wait THREAD START END WAKER...", in ticks of the TSC.
 *
 * It knows that from what the threads hand each other, and never from the order of their calls. Its
 * own books are kept under spin locks, which no hook sees. */
#include "case.h"

#include <intrin.h>
#include <stdlib.h>
#include <windows.h>

enum { MOST_THREADS = 6, PHASES = 4, STEPS = 12, MOST_MAIL = MOST_THREADS * STEPS };
enum { SECTION, EXCLUSIVE, MIXED, MUTEX, SEMAPHORE, CONDITION, ADDRESS, PORT, BATON, JOBS, GAMES };

typedef struct player {
    unsigned number, chance, received, expected;
    DWORD id;
    HANDLE thread, semaphore, event, port;
    CONDITION_VARIABLE condition;
    SRWLOCK lock;
    volatile LONG busy, sent;
    unsigned senders[MOST_MAIL], targets[STEPS];
    unsigned entry_count;
    struct {
        DWORD64 start, end;
        unsigned wakers; /* a bit for each player */
    } entries[4096];
} player;

static player players[MOST_THREADS];
static unsigned player_count, game;
static CRITICAL_SECTION section;
static SRWLOCK lock, gate_lock;
static CONDITION_VARIABLE gate;
static HANDLE mutex, jobs, finished;
static volatile LONG last_holder, readers, arrived, opener, baton_holder, passes;

HIDDEN static unsigned draw(unsigned *chance, unsigned limit)
{
    *chance = *chance * 1664525 + 1013904223;
    return (*chance >> 8) % limit;
}

HIDDEN static void dawdle(player *self)
{
    unsigned choice = draw(&self->chance, 16);

    if (choice == 0)
        Sleep(1);
    else if (choice < 4)
        SwitchToThread();
    for (unsigned i = draw(&self->chance, 20000); i > 0; i--)
        TOUCH();
}

HIDDEN static void note(player *self, DWORD64 start, unsigned wakers)
{
    REQUIRE(self->entry_count < ARRAYSIZE(self->entries));
    self->entries[self->entry_count].start = start;
    self->entries[self->entry_count].end = __rdtsc();
    self->entries[self->entry_count++].wakers = wakers;
}

#define TALLY(wait, wakers)                                                                        \
    do {                                                                                           \
        DWORD64 start = __rdtsc();                                                                 \
        wait;                                                                                      \
        note(self, start, wakers);                                                                 \
    } while (0)

HIDDEN static void open_books(player *owner)
{
    while (InterlockedExchange(&owner->busy, TRUE))
        SwitchToThread();
}

HIDDEN static void close_books(player *owner)
{
    InterlockedExchange(&owner->busy, FALSE);
}

KEPT static void use_lock(player *self)
{
    LONG own = 1 << self->number;

    if (game == MIXED && draw(&self->chance, 2)) {
        TALLY(AcquireSRWLockShared(&lock), last_holder);
        InterlockedOr(&readers, own);
        dawdle(self);
        ReleaseSRWLockShared(&lock);
        return;
    }
    if (game == SECTION)
        TALLY(EnterCriticalSection(&section), last_holder);
    else if (game == MUTEX)
        TALLY(WaitForSingleObject(mutex, INFINITE), last_holder);
    else
        TALLY(AcquireSRWLockExclusive(&lock), readers ? readers : last_holder);
    last_holder = own;
    readers = 0;
    dawdle(self);
    if (game == SECTION)
        LeaveCriticalSection(&section);
    else if (game == MUTEX)
        ReleaseMutex(mutex);
    else
        ReleaseSRWLockExclusive(&lock);
}

KEPT static void send_mail(player *self, player *target)
{
    open_books(target);
    if (game == CONDITION)
        AcquireSRWLockExclusive(&target->lock);
    target->senders[target->sent] = 1U << self->number;
    InterlockedIncrement(&target->sent);
    if (game == SEMAPHORE) {
        ReleaseSemaphore(target->semaphore, 1, NULL);
    } else if (game == PORT) {
        PostQueuedCompletionStatus(target->port, 0, 1U << self->number, NULL);
    } else if (game == ADDRESS) {
        WakeByAddressSingle((void *)&target->sent);
    } else {
        WakeConditionVariable(&target->condition);
        ReleaseSRWLockExclusive(&target->lock);
    }
    close_books(target);
}

KEPT static void receive_mail(player *self)
{
    LONG next = (LONG)self->received++;
    ULONG_PTR key = 0;

    if (game == SEMAPHORE) {
        TALLY(WaitForSingleObject(self->semaphore, INFINITE), self->senders[next]);
    } else if (game == PORT) {
        TALLY(
            GetQueuedCompletionStatus(self->port, &(DWORD){0}, &key, &(OVERLAPPED *){0}, INFINITE),
            (unsigned)key);
    } else if (game == ADDRESS) {
        open_books(self); /* so that the wake for the last letter is over */
        close_books(self);
        while (self->sent == next)
            TALLY(WaitOnAddress(&self->sent, &next, sizeof next, INFINITE), self->senders[next]);
    } else {
        AcquireSRWLockExclusive(&self->lock);
        while (self->sent == next)
            TALLY(SleepConditionVariableSRW(&self->condition, &self->lock, INFINITE, 0),
                  self->senders[next]);
        ReleaseSRWLockExclusive(&self->lock);
    }
}

/* At the end it goes round once, and each player leaves. */
KEPT static void pass_baton(player *self)
{
    for (BOOL has_it = self->number == 0;; has_it = FALSE) {
        if (!has_it)
            TALLY(WaitForSingleObject(self->event, INFINITE), baton_holder);
        LONG late = ++passes - 2 * STEPS;
        unsigned step = late > 0 ? 1 : 1 + draw(&self->chance, player_count - 1);

        dawdle(self);
        baton_holder = 1 << self->number;
        if (late < (LONG)player_count)
            SetEvent(players[(self->number + step) % player_count].event);
        if (late > 0)
            return;
    }
}

/* One player feeds all the others through one semaphore. */
KEPT static void share_jobs(player *self)
{
    REPEAT (STEPS) {
        dawdle(self);
        if (self->number == 0)
            ReleaseSemaphore(jobs, (LONG)player_count - 1, NULL);
        else
            TALLY(WaitForSingleObject(jobs, INFINITE), 1);
    }
}

KEPT static void meet(player *self)
{
    AcquireSRWLockExclusive(&gate_lock);
    if (++arrived == (LONG)player_count) {
        opener = 1 << self->number;
        WakeAllConditionVariable(&gate);
    }
    while (!opener)
        TALLY(SleepConditionVariableSRW(&gate, &gate_lock, INFINITE, 0), opener);
    ReleaseSRWLockExclusive(&gate_lock);
}

KEPT static DWORD WINAPI take_part(void *argument)
{
    player *self = argument;

    meet(self);
    if (game == BATON)
        pass_baton(self);
    if (game == JOBS)
        share_jobs(self);
    for (unsigned step = 0; game < BATON && step < STEPS; step++) {
        dawdle(self);
        if (game <= MUTEX)
            use_lock(self);
        else
            send_mail(self, &players[self->targets[step]]);
        /* Only one receives before it has sent everything, so they cannot wait for each other. */
        if (game > MUTEX && self->number == player_count - 1 && self->received < self->expected)
            receive_mail(self);
    }
    while (self->received < self->expected)
        receive_mail(self);
    if (self->number == 0)
        SetEvent(finished);
    else
        TALLY(WaitForSingleObject(finished, INFINITE), 1);
    return 0;
}

HIDDEN static void print_tally(const player *self)
{
    for (unsigned i = 0; i < self->entry_count; i++) {
        printf("wait %lu %llu %llu", self->id, self->entries[i].start, self->entries[i].end);
        for (unsigned other = 0; other < player_count; other++) {
            if (self->entries[i].wakers >> other & 1)
                printf(" %lu", players[other].id);
        }
        printf("\n");
    }
}

KEPT static void play_phase(unsigned *chance)
{
    static player host;
    player *self = &host;

    player_count = 2 + draw(chance, MOST_THREADS - 1);
    game = draw(chance, GAMES);
    last_holder = readers = arrived = opener = passes = 0;
    ResetEvent(finished);
    host.id = GetCurrentThreadId();
    host.entry_count = 0;
    for (player *one = players; one < players + player_count; one++) {
        one->chance = draw(chance, 1 << 24);
        one->received = one->expected = one->entry_count = one->sent = 0;
    }
    for (unsigned i = 0; game > MUTEX && game < BATON && i < player_count * STEPS; i++) {
        unsigned target = (i / STEPS + 1 + draw(chance, player_count - 1)) % player_count;

        players[i / STEPS].targets[i % STEPS] = target;
        players[target].expected++;
    }
    for (player *one = players; one < players + player_count; one++)
        one->thread = CreateThread(NULL, 0, take_part, one, 0, &one->id);
    for (player *one = players; one < players + player_count; one++)
        TALLY(WaitForSingleObject(one->thread, INFINITE), 1U << one->number);
    for (player *one = players; one < players + player_count; one++) {
        print_tally(one);
        CloseHandle(one->thread);
    }
    print_tally(&host);
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 3);
    InitializeCriticalSection(&section);
    mutex = CreateMutexW(NULL, FALSE, NULL);
    jobs = CreateSemaphoreW(NULL, 0, MOST_MAIL, NULL);
    finished = CreateEventW(NULL, TRUE, FALSE, NULL);
    for (unsigned i = 0; i < MOST_THREADS; i++) {
        players[i].number = i;
        players[i].semaphore = CreateSemaphoreW(NULL, 0, MOST_MAIL, NULL);
        players[i].event = CreateEventW(NULL, FALSE, FALSE, NULL);
        players[i].port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, MOST_THREADS);
    }
    for (int seed = atoi(argv[1]); seed <= atoi(argv[2]); seed++) {
        unsigned chance = (unsigned)seed * 2654435761U;

        REPEAT (PHASES)
            play_phase(&chance);
    }
}
