#include "base/message.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define JSON_LIMIT (64 * MIB)

union descriptor_space {
    char bytes[CMSG_SPACE(sizeof(int))];
    struct cmsghdr header;
};

static bool send_all(int socket, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t count = TEMP_FAILURE_RETRY(
            send(socket, (const char *)bytes + done, length - done, MSG_NOSIGNAL));

        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool message_send_json(int socket, const cJSON *value, struct error *err)
{
    AUTO_FREE char *text = json_print(value);
    uint64_t length = strlen(text);

    if (!send_all(socket, &length, sizeof length) || !send_all(socket, text, length))
        return fail_errno(err, "cannot send a message");
    return true;
}

bool message_receive_json(int socket, cJSON **out, struct error *err)
{
    uint64_t length;

    if (!descriptor_read(socket, &length, sizeof length))
        return fail_system(err, "the connection closed");
    if (length > JSON_LIMIT)
        return fail_system(err, "a message is larger than %s", bytes_label(JSON_LIMIT).text);

    AUTO_FREE char *text = xcalloc(length + 1, 1);
    if (!descriptor_read(socket, text, length))
        return fail_system(err, "the connection closed in the middle of a message");
    if (!json_parse(text, length, out, err))
        return fail_system(err, "a message is damaged: %s", err->message);
    return true;
}

bool message_send_record(int socket, const void *record, size_t size, int descriptor)
{
    union descriptor_space space = {0};
    struct iovec part = {(void *)record, size};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};

    if (descriptor >= 0) {
        space.header.cmsg_level = SOL_SOCKET;
        space.header.cmsg_type = SCM_RIGHTS;
        space.header.cmsg_len = CMSG_LEN(sizeof descriptor);
        memcpy(CMSG_DATA(&space.header), &descriptor, sizeof descriptor);
        message.msg_control = &space;
        message.msg_controllen = sizeof space;
    }
    return TEMP_FAILURE_RETRY(sendmsg(socket, &message, MSG_NOSIGNAL)) == (ssize_t)size;
}

bool message_receive_record(int socket, void *record, size_t size, int *descriptor)
{
    union descriptor_space space = {0};
    struct iovec part = {record, size};
    struct msghdr message = {.msg_iov = &part, .msg_iovlen = 1};

    if (descriptor) {
        *descriptor = -1;
        message.msg_control = &space;
        message.msg_controllen = CMSG_LEN(sizeof *descriptor);
    }

    ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC));
    if (descriptor && count > 0 && space.header.cmsg_type == SCM_RIGHTS)
        memcpy(descriptor, CMSG_DATA(&space.header), sizeof *descriptor);
    return count == (ssize_t)size && !(message.msg_flags & MSG_TRUNC);
}
