// A starter miner for Java 17 or later, with nothing to install.
//
//     mine-server &
//     java Miner.java
//
// It wanders to whichever neighbouring cell it has tried least, takes tools when it comes upon the
// store, mines until they break, takes them back and leaves. It keeps no map: that is yours to add.

import java.io.*;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.*;

public class Miner {
    static final List<String> FACINGS = List.of("north", "east", "south", "west");
    static final int[] DX = {0, 1, 0, -1}, DY = {-1, 0, 1, 0};
    static final String[][] TURNS = {{}, {"right"}, {"right", "right"}, {"left"}};
    static final List<String> ENDINGS = List.of("stopped", "over", "removed");

    static BufferedReader in;
    static PrintWriter out;

    /** A reply is flat enough to be searched. With a JSON library, parse it instead. */
    record Reply(String json) {
        /** Null if the field is null or absent. */
        String text(String field) {
            int start = json.indexOf('"' + field + "\":");
            if (start < 0) return null;
            start += field.length() + 3;
            int end = start;
            if (json.charAt(start) == '"') {
                for (end++; json.charAt(end) != '"'; end++) {
                    if (json.charAt(end) == '\\') end++;
                }
                return json.substring(start + 1, end);
            }
            while (json.charAt(end) != ',' && json.charAt(end) != '}') end++;
            String value = json.substring(start, end);
            return value.equals("null") ? null : value;
        }

        /** -1 if the field is null or absent. */
        int number(String field) {
            String digits = text(field);
            return digits == null ? -1 : Integer.parseInt(digits);
        }

        boolean ok() {
            return "true".equals(text("ok"));
        }
    }

    /** This miner can do no more in this round. */
    static class RoundOver extends IOException {
        final boolean stopped;

        RoundOver(Reply reply) {
            super(reply.text("message"));
            stopped = reply.text("error").equals("stopped");
        }
    }

    /** One line out, one line back. A refused action has a position too, and is no error. */
    static Reply ask(String op, Object... fields) throws IOException {
        StringBuilder request = new StringBuilder("{\"op\":" + json(op));
        for (int i = 0; i < fields.length; i += 2) {
            request.append("," + json(fields[i]) + ":" + json(fields[i + 1]));
        }
        out.println(request + "}");
        String line = in.readLine();
        if (line == null) throw new IOException("the server hung up");
        Reply reply = new Reply(line);
        if (reply.ok() || reply.text("x") != null) return reply;
        if (ENDINGS.contains(reply.text("error"))) throw new RoundOver(reply);
        throw new IOException(reply.text("message"));
    }

    static String json(Object value) {
        if (!(value instanceof String text)) return String.valueOf(value);
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static int mine(Reply me) throws IOException {
        Map<String, Integer> tried = new HashMap<>();
        int patience = 2 * me.number("width") * me.number("height");
        boolean done = false;
        while (true) {
            done |= --patience < 0 || me.number("hammer") == 0 || me.number("chisel") == 0;
            if (me.text("stock") != null) {
                for (String tool : List.of("hammer", "chisel")) {
                    if (done && me.number(tool) >= 0) me = ask("return", "item", tool);
                    else if (!done && me.number(tool) < 0) me = ask("pickup", "item", tool);
                }
            }

            // Straight on comes first, so it wins a tie: turning takes a step too.
            String[] cells = new String[4];
            int best = 0;
            for (int turns = 0; turns < 4; turns++) {
                int way = (FACINGS.indexOf(me.text("facing")) + turns) % 4;
                cells[turns] = (me.number("x") + DX[way]) + "," + (me.number("y") + DY[way]);
                tried.putIfAbsent(cells[turns], 0);
                if (tried.get(cells[turns]) < tried.get(cells[best])) best = turns;
            }
            for (String side : TURNS[best]) ask("turn", "to", side);

            // A refused move tells what is in the way, so there is no need to look first.
            me = ask("move", "say", done ? "leaving" : "digging");
            String ahead = me.text("ahead");
            tried.put(cells[best], tried.get(cells[best]) + ("rock".equals(ahead) ? 1_000_000 : 1));
            if ("diamond".equals(ahead) && me.number("hammer") > 0 && me.number("chisel") > 0) {
                me = ask("pickup", "item", "diamond");
            } else if ("exit".equals(ahead) && done && ask("exit").ok()) {
                return me.number("diamonds");
            }
        }
    }

    static String env(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : value;
    }

    public static void main(String[] arguments) {
        String host = env("MINE_HOST", "localhost"), match = env("MINE_MATCH", null);
        int port = Integer.parseInt(env("MINE_PORT", "9000"));
        int rounds = Integer.parseInt(env("MINE_ROUNDS", "1").trim());
        try (Socket server = new Socket(host, port)) {
            in = new BufferedReader(
                new InputStreamReader(server.getInputStream(), StandardCharsets.UTF_8));
            out = new PrintWriter(server.getOutputStream(), true, StandardCharsets.UTF_8);
            ask("hello", "protocol", 1, "password", env("MINE_PASSWORD", null));
            if (match == null) {
                match = ask("create", "game", "mine", "maze", "first-shift", "seats", 1,
                    "step_delay_ms", 30, "repeat", rounds > 1).text("match");
                System.out.printf(
                    "Practice mine %s. Watch: http://%s:%d/#match=%1$s%n", match, host, port);
            }
            ask("join", "match", match, "name", "java",
                "key", env("MINE_KEY", null), "team", env("MINE_TEAM", null));
            while (rounds > 0) {
                try {
                    int diamonds = mine(ask("ready", "wait", true));
                    System.out.println("Out with " + diamonds + " diamonds.");
                } catch (RoundOver over) {
                    System.out.println(over.getMessage());
                    if (over.stopped) continue;
                }
                rounds--;
            }
        } catch (IOException error) {
            System.err.println(host + ":" + port + ": " + error.getMessage());
            System.exit(1);
        }
    }
}
