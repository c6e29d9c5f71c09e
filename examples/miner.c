/* A starter miner in C, with nothing to install. It compiles as C++ too.
 *
 *     mine-server &
 *     cc -o miner miner.c && ./miner        (on Windows: gcc -o miner miner.c -lws2_32)
 *
 * It wanders to whichever neighbouring cell it has tried least, takes tools when it comes upon the
 * store, mines until they break, takes them back and leaves. It keeps no map: that is yours to add.
 */
#define _POSIX_C_SOURCE 200809L
#include <setjmp.h>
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

static const char *FACINGS[] = {"\"north\"", "\"east\"", "\"south\"", "\"west\""};
static const char *TOOLS[] = {"hammer", "chisel"};
static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};

static int server = -1;
static char reply[8192];
/* The largest maze, with the rock around it. */
static int tried[1026][1026];
/* Where ask goes when this miner can do no more in this round. */
static jmp_buf round_over;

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

/* -1 if the field is null or absent. */
static int number(const char *name) {
    return is(name, "null") ? -1 : atoi(field(name));
}

/* One line out, one line back. A refused action has a position too, and is no error. */
static bool ask(const char *format, ...) {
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
    if (is("error", "\"stopped\"") || is("error", "\"over\"") || is("error", "\"removed\"")) {
        longjmp(round_over, 1);
    }
    if (!is("ok", "true") && is("x", "null")) quit(reply);
    return is("ok", "true");
}

static int mine(void) {
    int patience = 2 * number("width") * number("height");
    bool done = false;
    memset(tried, 0, sizeof tried);
    for (;;) {
        done |= --patience < 0 || number("hammer") == 0 || number("chisel") == 0;
        for (int i = 0; i < 2 && !is("stock", "null"); i++) {
            bool holding = number(TOOLS[i]) >= 0;
            if (done && holding) ask("{\"op\":\"return\",\"item\":\"%s\"}", TOOLS[i]);
            else if (!done && !holding) ask("{\"op\":\"pickup\",\"item\":\"%s\"}", TOOLS[i]);
        }

        /* Straight on comes first, so it wins a tie: turning takes a step too. */
        int facing = 0, best = 0, *cells[4];
        while (!is("facing", FACINGS[facing])) facing++;
        for (int turns = 0; turns < 4; turns++) {
            int way = (facing + turns) % 4;
            cells[turns] = &tried[number("y") + DY[way] + 1][number("x") + DX[way] + 1];
            if (*cells[turns] < *cells[best]) best = turns;
        }
        if (best == 3) ask("{\"op\":\"turn\",\"to\":\"left\"}");
        else for (int i = 0; i < best; i++) ask("{\"op\":\"turn\",\"to\":\"right\"}");

        /* A refused move tells what is in the way, so there is no need to look first. */
        ask("{\"op\":\"move\",\"say\":\"%s\"}", done ? "leaving" : "digging");
        *cells[best] += is("ahead", "\"rock\"") ? 1000000 : 1;
        if (is("ahead", "\"diamond\"") && number("hammer") > 0 && number("chisel") > 0) {
            ask("{\"op\":\"pickup\",\"item\":\"diamond\"}");
        } else if (is("ahead", "\"exit\"") && done && ask("{\"op\":\"exit\"}")) {
            return number("diamonds");
        }
    }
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

/* False if the round was stopped, and so does not count. */
static bool play_round(void) {
    if (setjmp(round_over)) {
        puts(reply);
        return !is("error", "\"stopped\"");
    }
    ask("{\"op\":\"ready\",\"wait\":true}");
    printf("Out with %d diamonds.\n", mine());
    return true;
}

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    const char *host = env("MINE_HOST", "localhost"), *port = env("MINE_PORT", "9000");
    char match[64], key[600], team[600];
    int rounds = atoi(env("MINE_ROUNDS", "1"));
    connect_to(host, port);
    ask("{\"op\":\"hello\",\"protocol\":1,\"password\":%s}", env_json("MINE_PASSWORD", key));
    snprintf(match, sizeof match, "%s", env("MINE_MATCH", ""));
    if (!*match) {
        ask("{\"op\":\"create\",\"game\":\"mine\",\"maze\":\"first-shift\",\"seats\":1,"
            "\"step_delay_ms\":30,\"repeat\":%s}", rounds > 1 ? "true" : "false");
        sscanf(field("match"), "\"%63[^\"]", match);
        printf("Practice mine %s. Watch: http://%s:%s/#match=%s\n", match, host, port, match);
    }
    ask("{\"op\":\"join\",\"match\":\"%s\",\"name\":\"c\",\"key\":%s,\"team\":%s}", match,
        env_json("MINE_KEY", key), env_json("MINE_TEAM", team));
    while (rounds > 0) rounds -= play_round();
    return 0;
}
