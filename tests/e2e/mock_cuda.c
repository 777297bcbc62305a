/* A libcuda.so.1 that describes three cards and can run nothing. mock_driver.py links every other
 * entry point to `refuse`, and preloads it, so that it can stand in for /dev/nvidiactl too. */
#include <linux/fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define CARD_COUNT 3
#define NO_DEVICE 100
#define UNCORRECTABLE 214

/* By CUdevice_attribute. The others are 1. */
static const int attributes[][2] = {
    {1, 1024},    {2, 1024},   {3, 1024},    {4, 64},       {5, 1 << 30}, {6, 65535}, {7, 65535},
    {8, 49152},   {12, 65536}, {16, 100},    {38, 1 << 25}, {39, 2048},   {75, 8},    {76, 0},
    {81, 167936}, {82, 65536}, {97, 166912}, {106, 32},     {111, 1024},
};

static const char *const names[CARD_COUNT] = {"Mock A", "Mock A", "Mock B"};
static int visible[CARD_COUNT];
static int visible_count;

int refuse(void)
{
    return UNCORRECTABLE;
}

/* Card 1 is "1" or "GPU-1". As with the real driver, the list ends at an entry that is no card. */
int cuInit(unsigned flags)
{
    char *list = strdup(getenv("CUDA_VISIBLE_DEVICES") ?: "0,1,2");

    visible_count = 0;
    for (char *entry = strtok(list, ","); entry && visible_count < CARD_COUNT;
         entry = strtok(NULL, ",")) {
        int card = entry[strncmp(entry, "GPU-", 4) == 0 ? 4 : 0] - '0';

        if (card < 0 || card >= CARD_COUNT)
            break;
        visible[visible_count++] = card;
    }
    free(list);
    return visible_count ? 0 : NO_DEVICE;
}

int cuDriverGetVersion(int *version)
{
    *version = 99000;
    return 0;
}

int cuGetErrorString(int status, const char **text)
{
    *text = status == NO_DEVICE ? "no device" : "uncorrectable ECC error";
    return 0;
}

int cuDeviceGetCount(int *count)
{
    *count = visible_count;
    return 0;
}

int cuDeviceGetName(char *name, int size, int device)
{
    snprintf(name, size, "%s", names[visible[device]]);
    return getenv("MOCK_FIRST_IS_BAD") && visible[device] == 0 ? UNCORRECTABLE : 0;
}

int cuDeviceGetUuid_v2(unsigned char *uuid, int device)
{
    memset(uuid, visible[device], 16);
    return 0;
}

int cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    *bytes = (size_t)16 << 30;
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device)
{
    *value = 1;
    for (size_t i = 0; i < sizeof attributes / sizeof *attributes; i++) {
        if (attributes[i][0] == attribute)
            *value = attributes[i][1];
    }
    return 0;
}

int open64(const char *path, int flags, ...)
{
    va_list rest;

    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);

    if (strcmp(path, "/dev/nvidiactl") == 0)
        path = getenv("MOCK_CONTROL_FILE");
    return (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}
