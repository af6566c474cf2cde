/* mk/flags.sh links a private copy of OpenBLAS, and has the linker send three of its inner calls
 * here. Debian's serial build is no way out: it has no locks, and we call from several threads. */
#include <pthread.h>
#include <stdalign.h>
#include <sys/mman.h>

int et_blas_threads(void) __asm__("__wrap_openblas_num_threads_env");
void *et_blas_borrow(int caller) __asm__("__wrap_blas_memory_alloc");
void et_blas_return(void *borrowed) __asm__("__wrap_blas_memory_free");

/* OpenBLAS starts a thread for each core as it loads, unless the environment says otherwise. Our
 * matrices are small, and a program's environment is not ours to change. */
int et_blas_threads(void)
{
    return 1;
}

/* A call packs its matrices into scratch of OpenBLAS's BUFFER_SIZE, and touches little of it. When
 * OpenBLAS cannot map that, it tries again for ever. Here the first comes with the program, so a
 * caller that cannot have its own has one to wait for. */
typedef union scratch {
    union scratch *next_idle;
    alignas(4096) char bytes[128 << 20];
} scratch;

static scratch first, *idle = &first;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t returned = PTHREAD_COND_INITIALIZER;

void *et_blas_borrow(int caller)
{
    (void)caller;
    pthread_mutex_lock(&lock);
    while (!idle) {
        void *more =
            mmap(NULL, sizeof *idle, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (more == MAP_FAILED)
            pthread_cond_wait(&returned, &lock);
        else
            idle = more;
    }
    scratch *borrowed = idle;
    idle = borrowed->next_idle;
    pthread_mutex_unlock(&lock);
    return borrowed;
}

void et_blas_return(void *borrowed)
{
    pthread_mutex_lock(&lock);
    ((scratch *)borrowed)->next_idle = idle;
    idle = borrowed;
    pthread_cond_signal(&returned);
    pthread_mutex_unlock(&lock);
}
