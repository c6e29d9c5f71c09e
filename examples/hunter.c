/* A starter hunter for Hunt the Wumpus in C, with nothing to install. It compiles as C++ too.
 *
 *     cc -o hunter hunter.c        (on Windows: gcc -o hunter hunter.c -lws2_32)
 *     mine-arena hunt -- ./hunter
 *
 * It tosses a grenade at a stench, backs away from a draft, and otherwise explores. It never works
 * out where the dangers are: that is yours to add.
 */
#define _POSIX_C_SOURCE 200809L
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <ws2tcpip.h>
#define close closesocket
#else
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

static int server = -1;
static char reply[65536];

static void quit(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

/* Where a field's value starts in the last reply, which is flat enough to be searched. */
static const char *field(const char *name) {
    char key[32];
    snprintf(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(reply, key);
    return found ? found + strlen(key) : "null";
}

static bool is(const char *name, const char *json) {
    return strncmp(field(name), json, strlen(json)) == 0;
}

/* One line out, one line back. Any error ends us. */
static void ask(const char *format, ...) {
    char request[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(request, sizeof request - 1, format, values);
    va_end(values);
    strcat(request, "\n");
    send(server, request, strlen(request), 0);
    int size = 0;
    do {
        int more = recv(server, reply + size, sizeof reply - 1 - size, 0);
        if (more <= 0) quit("The server hung up.");
        size += more;
    } while (reply[size - 1] != '\n');
    reply[size - 1] = '\0';
    if (!is("ok", "true")) quit(reply);
}

static bool warns_of(const char *danger) {
    const char *warnings = field("warnings"), *found = strstr(warnings, danger);
    return found && found < strchr(warnings, ']');
}

/* A tunnel to a cave that we have visited, or to one that we have not; failing that, any tunnel. */
static int pick(bool visited) {
    int tunnels = 0, liked = 0, choice = 0;
    /* Tunnels count from 1. A cave that we have not visited has no number. */
    const char *at = field("tunnels"), *end = strstr(at, "}]");
    while ((at = strstr(at + 1, "\"number\":")) && at < end) {
        tunnels++;
        bool has_number = strncmp(at, "\"number\":null", 13) != 0;
        if (has_number == visited && rand() % ++liked == 0) choice = tunnels;
    }
    return choice ? choice : 1 + rand() % tunnels;
}

static bool hunt(void) {
    /* Seeded, so that the same deal gives the same game. */
    srand(1);
    while (is("outcome", "null")) {
        if (warns_of("stench")) ask("{\"op\":\"toss\",\"tunnel\":%d}", pick(false));
        else ask("{\"op\":\"move\",\"tunnel\":%d}", pick(warns_of("draft") && rand() % 10 > 0));
    }
    return is("outcome", "\"won\"");
}

static const char *env(const char *name, const char *otherwise) {
    const char *value = getenv(name);
    return value && *value ? value : otherwise;
}

/* An environment variable as a JSON string, or null. */
static const char *env_json(const char *name, char json[600]) {
    const char *value = env(name, NULL);
    if (!value) return "null";
    char *end = json;
    *end++ = '"';
    for (; *value && end < json + 596; value++) {
        if (*value == '"' || *value == '\\') *end++ = '\\';
        *end++ = *value;
    }
    strcpy(end, "\"");
    return json;
}

static void connect_to(const char *host, const char *port) {
#ifdef _WIN32
    WSADATA started;
    WSAStartup(MAKEWORD(2, 2), &started);
#endif
    struct addrinfo hints, *found;
    memset(&hints, 0, sizeof hints);
    hints.ai_socktype = SOCK_STREAM;
    if (getaddrinfo(host, port, &hints, &found) != 0) quit("MINE_HOST or MINE_PORT is wrong.");
    for (struct addrinfo *at = found; at && server < 0; at = at->ai_next) {
        server = socket(at->ai_family, at->ai_socktype, at->ai_protocol);
        if (connect(server, at->ai_addr, at->ai_addrlen) != 0) {
            close(server);
            server = -1;
        }
    }
    freeaddrinfo(found);
    if (server < 0) quit("No server is listening. Start mine-server first.");
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    const char *host = env("MINE_HOST", "localhost"), *port = env("MINE_PORT", "9000");
    char match[64], key[600];
    int games = atoi(env("MINE_ROUNDS", "1")), won = 0;
    connect_to(host, port);
    ask("{\"op\":\"hello\",\"protocol\":1,\"password\":%s}", env_json("MINE_PASSWORD", key));
    snprintf(match, sizeof match, "%s", env("MINE_MATCH", ""));
    if (!*match) {
        ask("{\"op\":\"create\",\"game\":\"wumpus\"}");
        sscanf(field("match"), "\"%63[^\"]", match);
        printf("Practice hunt %s. Watch: http://%s:%s/#match=%s\n", match, host, port, match);
    }
    ask("{\"op\":\"join\",\"match\":\"%s\",\"name\":\"c\",\"key\":%s}", match,
        env_json("MINE_KEY", key));
    for (int game = 0; game < games; game++) {
        ask("{\"op\":\"%s\"}", game ? "again" : "look");
        won += hunt();
    }
    printf("Won %d of %d.\n", won, games);
    return 0;
}
