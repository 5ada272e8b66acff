/* Runs a program in a process that may not make machine code.
 * usage: confine prctl|seccomp PROGRAM [ARGUMENT...]
 * Exits 77 if the kernel lacks that means. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1, UNSUPPORTED = 77 };

#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))

/* Refuses the system call when its protection has all of the bits. */
#define REFUSE(call, bits)                           \
  LOAD(nr),                                          \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 4),   \
  LOAD(args[2]),                                     \
  BPF_STMT(BPF_ALU | BPF_AND | BPF_K, bits),         \
  BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, bits, 0, 1),   \
  BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)

static int install_filter(void) {
  struct sock_filter steps[] = {
      REFUSE(SYS_mmap, PROT_WRITE | PROT_EXEC),
      REFUSE(SYS_mprotect, PROT_EXEC),
      REFUSE(SYS_pkey_mprotect, PROT_EXEC),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  };
  struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
  return prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) ||
         prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &filter);
}

int main(int count, char **arguments) {
  if (count < 3) return 2;
  int failed = strcmp(arguments[1], "seccomp") == 0
                   ? install_filter()
                   : prctl(SET_MDWE, (long)REFUSE_EXEC_GAIN, 0L, 0L, 0L);
  if (failed) return UNSUPPORTED;
  execvp(arguments[2], arguments + 2);
  return 127;
}
