// A starter hunter for Hunt the Wumpus in Java 17 or later, with nothing to install.
//
//     mine-arena hunt -- java Hunter.java
//
// It tosses a grenade at a stench, backs away from a draft, and otherwise explores. It never works
// out where the dangers are: that is yours to add.

import java.io.*;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

public class Hunter {
    static final Pattern NUMBER = Pattern.compile("\"number\":(\\w+)");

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

        /** The text of a list, from its name to its closing bracket. */
        String list(String field) {
            int start = json.indexOf('"' + field + "\":[");
            return start < 0 ? "" : json.substring(start, json.indexOf(']', start));
        }
    }

    /** One line out, one line back. Any error ends us. */
    static Reply ask(String op, Object... fields) throws IOException {
        StringBuilder request = new StringBuilder("{\"op\":" + json(op));
        for (int i = 0; i < fields.length; i += 2) {
            request.append("," + json(fields[i]) + ":" + json(fields[i + 1]));
        }
        out.println(request + "}");
        String line = in.readLine();
        if (line == null) throw new IOException("the server hung up");
        Reply reply = new Reply(line);
        if (!"true".equals(reply.text("ok"))) throw new IOException(reply.text("message"));
        return reply;
    }

    static String json(Object value) {
        if (!(value instanceof String text)) return String.valueOf(value);
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    static int pick(Random dice, List<Integer> liked, List<Integer> others) {
        List<Integer> choices = liked.isEmpty() ? others : liked;
        return choices.get(dice.nextInt(choices.size()));
    }

    static boolean hunt(Reply me) throws IOException {
        // Seeded, so that the same deal gives the same game.
        Random dice = new Random(1);
        while (me.text("outcome") == null) {
            // Tunnels count from 1. A cave that we have not visited has no number.
            List<Integer> fresh = new ArrayList<>(), known = new ArrayList<>();
            Matcher cave = NUMBER.matcher(me.list("tunnels"));
            for (int tunnel = 1; cave.find(); tunnel++) {
                (cave.group(1).equals("null") ? fresh : known).add(tunnel);
            }
            if (me.list("warnings").contains("stench")) {
                me = ask("toss", "tunnel", pick(dice, fresh, known));
            } else if (me.list("warnings").contains("draft") && dice.nextInt(10) > 0) {
                me = ask("move", "tunnel", pick(dice, known, fresh));
            } else {
                me = ask("move", "tunnel", pick(dice, fresh, known));
            }
        }
        return me.text("outcome").equals("won");
    }

    static String env(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : value;
    }

    public static void main(String[] arguments) {
        String host = env("MINE_HOST", "localhost"), match = env("MINE_MATCH", null);
        int port = Integer.parseInt(env("MINE_PORT", "9000"));
        int games = Integer.parseInt(env("MINE_ROUNDS", "1").trim());
        try (Socket server = new Socket(host, port)) {
            in = new BufferedReader(
                new InputStreamReader(server.getInputStream(), StandardCharsets.UTF_8));
            out = new PrintWriter(server.getOutputStream(), true, StandardCharsets.UTF_8);
            ask("hello", "protocol", 1, "password", env("MINE_PASSWORD", null));
            if (match == null) {
                match = ask("create", "game", "wumpus").text("match");
                System.out.printf(
                    "Practice hunt %s. Watch: http://%s:%d/#match=%1$s%n", match, host, port);
            }
            ask("join", "match", match, "name", "java", "key", env("MINE_KEY", null));
            int won = 0;
            for (int game = 0; game < games; game++) {
                if (hunt(ask(game > 0 ? "again" : "look"))) won++;
            }
            System.out.println("Won " + won + " of " + games + ".");
        } catch (IOException error) {
            System.err.println(host + ":" + port + ": " + error.getMessage());
            System.exit(1);
        }
    }
}
