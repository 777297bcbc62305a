#include "runner/grading/guest_exit.h"

#include "base/file.h"
#include "runner/grading/confinement.h"
#include "runner/guest/protocol.h"

#include <elf.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#define NO_ACCESS " Submissions have no files, network, threads or processes."

static const struct {
    enum guest_exit status;
    enum fault_kind kind;
    const char *text;
} explanations[] = {
    {GUEST_TOUCHED_DEVICE_MEMORY, FAULT_CRASH,
     "The host code read or wrote through a device pointer. solve's arguments and cudaMalloc's "
     "memory are on the GPU: use them in a kernel, or copy them with cudaMemcpy."},
    {GUEST_TOUCHED_NULL, FAULT_CRASH,
     "The host code crashed with a segmentation fault: it used a null pointer."},
    {GUEST_TOUCHED_BAD_MEMORY, FAULT_CRASH,
     "The host code crashed with a segmentation fault: it used memory that is not its own."},
    {GUEST_OVERFLOWED_STACK, FAULT_CRASH,
     "The host code overflowed its stack. Look for endless recursion, or a very large local "
     "array."},
    {GUEST_DIVIDED_BY_ZERO, FAULT_CRASH, "The host code crashed: it divided an integer by zero."},
    {GUEST_TRAPPED, FAULT_CRASH,
     "The host code crashed on a trap. The compiler plants one where it can see undefined "
     "behaviour, such as a null pointer or a function that ends without its return."},
    {GUEST_ABORTED, FAULT_CRASH,
     "The host code aborted: abort(), a failed assert or an uncaught exception. Any printed output "
     "says more."},
    {GUEST_USED_FILES, FAULT_FORBIDDEN, "The host code tried to use a file." NO_ACCESS},
    {GUEST_USED_NETWORK, FAULT_FORBIDDEN, "The host code tried to open a socket." NO_ACCESS},
    {GUEST_STARTED_PROCESS, FAULT_FORBIDDEN,
     "The host code tried to start a process or a thread." NO_ACCESS},
    {GUEST_SENT_SIGNAL, FAULT_FORBIDDEN,
     "The host code tried to send a signal, which is forbidden."},
    {GUEST_COPIED_BAD_MEMORY, FAULT_RUNTIME_CALL,
     "cudaMemcpy was given a host pointer that is null, or that has fewer bytes than were asked "
     "for."},
    {GUEST_COPIED_WITHOUT_DEVICE, FAULT_RUNTIME_CALL,
     "cudaMemcpy was told to copy to or from the device, but the pointer for that side is not "
     "device memory. Check that cudaMalloc was called."},
    {GUEST_COPIED_VARIABLE, FAULT_RUNTIME_CALL,
     "cudaMemcpy was given a __device__ or __constant__ variable, which has no address in host "
     "code. Use cudaMemcpyToSymbol or cudaMemcpyFromSymbol."},
    {GUEST_USED_BAD_SYMBOL, FAULT_RUNTIME_CALL,
     "A CUDA call was given a symbol that is no __device__ or __constant__ variable. Pass the "
     "variable itself, without quotes or &."},
    {GUEST_RESET_DEVICE, FAULT_UNSUPPORTED,
     "The host code called cudaDeviceReset, which would destroy solve's arguments. If it did so "
     "after an error, the printed output may say which."},
    {GUEST_USED_BAD_HANDLE, FAULT_RUNTIME_CALL,
     "A CUDA call was given a stream, an event or a kernel that does not exist. Create streams and "
     "events before using them."},
    {GUEST_OUT_OF_EVENTS, FAULT_MEMORY,
     "The host code has too many events at once. Give cudaEventDestroy those that it has done "
     "with."},
    {GUEST_LOST_CHANNEL, FAULT_CRASH, "The host code closed its channel to the judge."},
};

static bool fail_out_of_memory(struct fault *fault)
{
    return fail_fault(fault, FAULT_MEMORY,
                      "The host code needs more than its limit of %s of memory.",
                      bytes_label(GUEST_MEMORY).text);
}

bool guest_check_size(const char *program, struct fault *fault)
{
    AUTO_CLOSE int file = open(program, O_RDONLY | O_CLOEXEC);
    Elf64_Ehdr header;
    Elf64_Phdr segment;
    double bytes = 0;

    if (!descriptor_read(file, &header, sizeof header) ||
        lseek(file, (off_t)header.e_phoff, SEEK_SET) < 0)
        return fail_fault(fault, FAULT_JUDGE, "The judge cannot read the compiled program.");

    for (int i = 0; i < header.e_phnum && descriptor_read(file, &segment, sizeof segment); i++)
        bytes += (double)segment.p_memsz;
    return bytes < GUEST_MEMORY - GUEST_STACK || fail_out_of_memory(fault);
}

static void explain_status(int status, const char *printed, struct fault *fault)
{
    if (status == GUEST_OUT_OF_MEMORY) {
        fail_out_of_memory(fault);
        return;
    }

    for (size_t i = 0; i < COUNT_OF(explanations); i++) {
        if ((int)explanations[i].status == status) {
            fault_set(fault, explanations[i].kind, 0, "%s", explanations[i].text);
            return;
        }
    }
    fault_set(fault, FAULT_CRASH, 0,
              "The host code called exit(), with status %d. solve must return, as it is called "
              "again for each case.%s",
              status, *printed ? " The printed output may say why it gave up." : "");
}

void guest_exit_explain(struct sandbox_exit exit, const char *printed, struct fault *fault)
{
    if (!exit.started)
        fault_set(fault, FAULT_JUDGE, 0, "The sandbox did not start: %.500s", printed);
    else if (exit.signal == SIGSYS)
        fault_set(fault, FAULT_FORBIDDEN, 0,
                  "The host code made a forbidden system call." NO_ACCESS);
    else if (exit.signal == 0)
        explain_status(exit.status, printed, fault);
    else if (exit.signal != SIGKILL)
        fault_set(fault, FAULT_CRASH, 0, "The host code crashed: %s.", strsignal(exit.signal));
}
