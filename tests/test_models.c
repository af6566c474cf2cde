#include "support/test.h"

#include <eigentrack/models.h>

#include "face/models.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BODY(length, text) "HTTP/1.0 200 OK\r\nContent-Length: " #length "\r\n\r\n" text

/* The checksum of "abc" is the first example of FIPS 180. */
static const et_model_source source = {
    "net.onnx", "owner/name", "revision",
    "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "MIT"};

/* A hub on loopback that gives its replies in turn. */
typedef struct hub {
    const char *replies[3];
    char requests[3][1024];
    int socket;
    test_messages messages;
} hub;

static void *serve(void *opaque)
{
    hub *h = opaque;
    for (int i = 0, client; h->replies[i] && (client = accept(h->socket, NULL, NULL)) >= 0; i++) {
        if (recv(client, h->requests[i], sizeof *h->requests - 1, 0) > 0)
            send(client, h->replies[i], strlen(h->replies[i]), MSG_NOSIGNAL);
        close(client);
    }
    return NULL;
}

static int fetch(hub *h, const char *folder, et_stop stop)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    h->socket = socket(AF_INET, SOCK_STREAM, 0);
    assert_ok(bind(h->socket, (struct sockaddr *)&address, size));
    assert_ok(getsockname(h->socket, (struct sockaddr *)&address, &size));
    assert_ok(listen(h->socket, 1));
    char endpoint[64];
    snprintf(endpoint, sizeof endpoint, "http://me:secret@127.0.0.1:%d/", ntohs(address.sin_port));
    setenv("HF_ENDPOINT", endpoint, 1);
    setenv("no_proxy", "*", 1);

    pthread_t server;
    assert_ok(pthread_create(&server, NULL, serve, h));
    const et_log log = test_log(&h->messages);
    const int err = et_model_fetch(&source, folder, &stop, &log);
    shutdown(h->socket, SHUT_RDWR);
    pthread_join(server, NULL);
    close(h->socket);
    return err;
}

static et_model_state state_in(const char *folder)
{
    et_model_state state;
    assert_ok(et_model_check(&source, folder, &state, &(et_log){0}));
    return state;
}

static void a_download_follows_redirects_into_a_new_folder(void **state)
{
    (void)state;
    hub h = {.replies = {"HTTP/1.0 302 Found\r\nLocation: /blob\r\n\r\n", BODY(3, "abc")}};
    assert_int_equal(state_in("new/folder"), ET_MODEL_MISSING);
    assert_ok(fetch(&h, "new/folder", (et_stop){0}));
    assert_non_null(strstr(h.requests[0], "GET /owner/name/resolve/revision/net.onnx "));
    assert_non_null(strstr(h.requests[1], "GET /blob "));
    assert_int_equal(state_in("new/folder"), ET_MODEL_VERIFIED);
}

static void a_bad_download_leaves_the_folder_as_it_was(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {BODY(3, "abd"), "checksum"},
        {BODY(3, "ab"), "remaining|missing"},
        {"HTTP/1.0 403 Forbidden\r\n\r\n", "403"},
        {"HTTP/1.0 302 Found\r\nLocation: file:///dev/null\r\n\r\n", "rotocol"},
    };
    test_shell("mkdir old && echo before >old/net.onnx");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        hub h = {.replies = {cases[i][0]}};
        assert_int_equal(fetch(&h, "old", (et_stop){0}), ET_ERR_MODELS);
        assert_int_equal(h.messages.count, 1);
        assert_null(strstr(h.messages.last, "secret"));
        test_shell("echo '%s' | grep -E 'net.onnx.*(%s)'", h.messages.last, cases[i][1]);
        test_shell("test \"$(ls -A old) $(cat old/*)\" = 'net.onnx before'");
    }
    assert_int_equal(state_in("old"), ET_MODEL_DIFFERENT);
    assert_ok(fetch(&(hub){.replies = {BODY(3, "abc")}}, "old", (et_stop){0}));
    assert_int_equal(state_in("old"), ET_MODEL_VERIFIED);
}

static bool always(void *opaque)
{
    (void)opaque;
    return true;
}

static void a_download_can_be_stopped(void **state)
{
    (void)state;
    hub h = {.replies = {BODY(3, "abc")}};
    assert_int_equal(fetch(&h, "stopped", (et_stop){always, NULL}), ET_ERR_STOPPED);
    assert_int_equal(state_in("stopped"), ET_MODEL_MISSING);
}

static void assert_folder(const char *chosen, const char *expected)
{
    char *folder;
    assert_ok(et_models_folder(chosen, &folder, &(et_log){0}));
    assert_string_equal(folder, expected);
    free(folder);
}

static void the_most_particular_folder_wins(void **state)
{
    (void)state;
    setenv("EIGENTRACK_MODELS", "", 1);
    setenv("XDG_DATA_HOME", "relative", 1);
    setenv("HOME", "/home/me", 1);
    assert_folder(NULL, "/home/me/.local/share/eigentrack/models");
    setenv("XDG_DATA_HOME", "/data/", 1);
    assert_folder(NULL, "/data/eigentrack/models");
    setenv("EIGENTRACK_MODELS", "nets", 1);
    assert_folder(NULL, "nets");
    assert_folder("chosen", "chosen");
}

static void a_missing_net_says_how_to_get_it(void **state)
{
    (void)state;
    test_messages messages;
    const et_log log = test_log(&messages);
    char *path;
    assert_int_equal(et_model_path("nowhere", ET_MODEL_DETECTOR, &path, &log), ET_ERR_MODELS);
    assert_null(path);
    assert_int_equal(messages.count, 1);
    assert_non_null(strstr(messages.last, "nowhere/face_detection_yunet_2023mar.onnx"));
    assert_non_null(strstr(messages.last, "eigentrack models"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_download_follows_redirects_into_a_new_folder),
        cmocka_unit_test(a_bad_download_leaves_the_folder_as_it_was),
        cmocka_unit_test(a_download_can_be_stopped),
        cmocka_unit_test(the_most_particular_folder_wins),
        cmocka_unit_test(a_missing_net_says_how_to_get_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
