/* Hides AVX-512, VNNI and AMX from a process, so that its libraries choose their AVX2 kernels.
 *
 *     cc -shared -fPIC benchmarks/speed/avx2_only.c -o runs/avx2_only.so
 *     LD_PRELOAD=$PWD/runs/avx2_only.so python -m benchmarks.speed.against_spacy DATA
 *
 * It needs Linux on x86 with the flag `cpuid_fault`. The kernel then turns each CPUID instruction
 * into a signal, which is answered here.
 */
#define _GNU_SOURCE
#include <asm/prctl.h>
#include <cpuid.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

enum { CPUID_OPCODE = 0xa20f, EXTENDED_FEATURES = 7 };

static long allow_cpuid(int is_allowed) {
    return syscall(SYS_arch_prctl, ARCH_SET_CPUID, is_allowed);
}

static void answer(int number, siginfo_t *info, void *context) {
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (info->si_code != SI_KERNEL || *(unsigned short *)registers[REG_RIP] != CPUID_OPCODE) {
        signal(number, SIG_DFL); /* a real crash, which now happens again */
        return;
    }
    unsigned leaf = registers[REG_RAX], subleaf = registers[REG_RCX], a, b, c, d;
    allow_cpuid(1);
    __cpuid_count(leaf, subleaf, a, b, c, d);
    allow_cpuid(0);
    if (leaf == EXTENDED_FEATURES && subleaf == 0) {
        b &= ~(bit_AVX512F | bit_AVX512DQ | bit_AVX512IFMA | bit_AVX512CD | bit_AVX512BW |
               bit_AVX512VL);
        c = d = 0; /* VNNI, AMX and the later parts of AVX-512 */
    } else if (leaf == EXTENDED_FEATURES) {
        a = b = c = d = 0; /* AVX-VNNI and bfloat16 */
    }
    registers[REG_RAX] = a, registers[REG_RBX] = b, registers[REG_RCX] = c, registers[REG_RDX] = d;
    registers[REG_RIP] += 2;
}

__attribute__((constructor)) static void hide_features(void) {
    struct sigaction action = {.sa_sigaction = answer, .sa_flags = SA_SIGINFO};
    if (sigaction(SIGSEGV, &action, NULL) || allow_cpuid(0)) {
        perror("avx2_only");
        exit(1);
    }
}
