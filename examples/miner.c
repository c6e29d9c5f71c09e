/* A starter miner in C, for Linux and macOS, with nothing to install.
 *
 *     mine-server &
 *     cc -o miner miner.c && ./miner
 *
 * It wanders to whichever neighbouring cell it has tried least, takes tools when it comes upon the
 * store, mines until they break, takes them back and leaves. It keeps no map: that is yours to add.
 */
#define _POSIX_C_SOURCE 200809L
#include <netdb.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static const char *FACINGS[] = {"\"north\"", "\"east\"", "\"south\"", "\"west\""};
static const char *TOOLS[] = {"hammer", "chisel"};
static const int DX[] = {0, 1, 0, -1}, DY[] = {-1, 0, 1, 0};

static FILE *in, *out;
static char reply[8192];
/* The largest maze, with the rock around it. */
static int tried[1026][1026];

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

/* One line out, one line back. A refused action has a position too; any other error ends us. */
static bool ask(const char *format, ...) {
    va_list values;
    va_start(values, format);
    vfprintf(out, format, values);
    va_end(values);
    fputc('\n', out);
    fflush(out);
    if (!fgets(reply, sizeof reply, in)) quit("The server hung up.");
    if (!is("ok", "true") && is("x", "null")) quit(reply);
    return is("ok", "true");
}

static int mine(void) {
    int patience = 2 * number("width") * number("height");
    bool done = false;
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
static const char *env_json(const char *name, char json[static 600]) {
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
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM}, *found;
    if (getaddrinfo(host, port, &hints, &found) != 0) quit("MINE_HOST or MINE_PORT is wrong.");
    for (struct addrinfo *at = found; at && !in; at = at->ai_next) {
        int server = socket(at->ai_family, at->ai_socktype, at->ai_protocol);
        if (connect(server, at->ai_addr, at->ai_addrlen) == 0) {
            in = fdopen(server, "r");
            out = fdopen(dup(server), "w");
        } else {
            close(server);
        }
    }
    freeaddrinfo(found);
    if (!in) quit("No server is listening. Start mine-server first.");
}

int main(void) {
    const char *host = env("MINE_HOST", "localhost"), *port = env("MINE_PORT", "9000");
    char match[64], key[600], team[600];
    connect_to(host, port);
    ask("{\"op\":\"hello\",\"protocol\":1,\"password\":%s}", env_json("MINE_PASSWORD", key));
    snprintf(match, sizeof match, "%s", env("MINE_MATCH", ""));
    if (!*match) {
        ask("{\"op\":\"create\",\"game\":\"mine\",\"maze\":\"first-shift\",\"seats\":1,"
            "\"step_delay_ms\":30}");
        sscanf(field("match"), "\"%63[^\"]", match);
        printf("Practice mine %s. Watch: http://%s:%s/#match=%s\n", match, host, port, match);
    }
    ask("{\"op\":\"join\",\"match\":\"%s\",\"name\":\"c\",\"key\":%s,\"team\":%s}", match,
        env_json("MINE_KEY", key), env_json("MINE_TEAM", team));
    ask("{\"op\":\"ready\"}");
    printf("Out with %d diamonds.\n", mine());
    return 0;
}
