/* OpenBLAS starts a thread for each core as it loads, unless the environment says otherwise. Our
 * matrices are small, and a program's environment is not ours to change. So mk/flags.sh links a
 * private copy and has the linker send its question here. Debian's serial build is no way out: it
 * has no locks, and we call from several threads. */
int et_blas_threads(void) __asm__("__wrap_openblas_num_threads_env");

int et_blas_threads(void)
{
    return 1;
}
