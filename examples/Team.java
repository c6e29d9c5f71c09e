// A starter team for Java 17 or later: one process for all the miners, with one shared map.
//
//     mine-arena run --like-ladder --watch --crew -- java Team.java
//
// Each miner fetches tools, walks to the nearest diamond or untried cell, and leaves when it has
// worn out one set of tools. It uses no random numbers, so the same seed gives the same game.

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.*;
import java.net.Socket;
import java.util.*;
import java.util.function.Predicate;
import java.util.regex.*;

public class Team {
    static final List<String> FACINGS = List.of("north", "east", "south", "west");
    static final int[] DX = {0, 1, 0, -1}, DY = {-1, 0, 1, 0};
    /** How many sets of tools a miner wears out before it leaves. */
    static final int TRIPS = 1;
    /** When so little time is left, everyone leaves. */
    static final int LEAVE_MS = 30_000;

    /** What any miner has found out. A cell that is not in it is untried. */
    static final Map<Cell, String> known = new HashMap<>();
    /** Those who are still in the maze. */
    static final List<Miner> miners = new ArrayList<>();
    static Cell store;

    record Cell(int x, int y) {
        Cell next(int facing) {
            return new Cell(x + DX[facing % 4], y + DY[facing % 4]);
        }
    }

    static void hear(Miner me) {
        String ahead = me.text("ahead");
        int step = me.number("ms_left") / 100;
        known.put(me.place(), "empty");
        if (me.action.equals("pickup diamond") && me.ok()) known.put(me.beside(0), "empty");
        else if ("miner".equals(ahead)) me.dodging = 2 + (me.player + step) % 7;
        else if (ahead != null) known.put(me.beside(0), ahead);
        if (me.action.equals("return hammer")) me.trips++;
    }

    static String decide(Miner me) {
        // The uses that each has left, or -1 without one.
        int hammer = me.number("hammer"), chisel = me.number("chisel");
        boolean leaving = me.trips >= TRIPS || me.number("ms_left") < LEAVE_MS;
        if (me.place().equals(store)) {
            if (chisel >= 0 && (leaving || chisel == 0)) return "return chisel";
            if (hammer >= 0 && (leaving || hammer == 0)) return "return hammer";
            if (!leaving && hammer < 0) return "pickup hammer";
            if (!leaving && chisel < 0) return "pickup chisel";
        }
        if (me.dodging > 0) {
            me.dodging--;
            return dodge(me);
        }
        boolean emptyHanded = hammer < 0 && chisel < 0;
        if (leaving && emptyHanded) return go(me, cell -> "exit".equals(known.get(cell)));
        if (leaving || hammer <= 0 || chisel <= 0) return go(me, store::equals);
        return go(me, cell -> known.getOrDefault(cell, "diamond").equals("diamond"));
    }

    /** One step towards the nearest goal. With no way to one, it explores. */
    static String go(Miner me, Predicate<Cell> isGoal) {
        int turns = search(me, isGoal);
        if (turns < 0) turns = search(me, cell -> !known.containsKey(cell));
        if (turns < 0) return "wait";
        if (turns > 0) return turns == 3 ? "turn left" : "turn right";
        String ahead = known.getOrDefault(me.beside(0), "empty");
        return ahead.equals("diamond") ? "pickup diamond" : ahead.equals("exit") ? "exit" : "move";
    }

    /** Breadth-first, over known floor: how many right turns face the way to a goal, or -1. */
    static int search(Miner me, Predicate<Cell> isGoal) {
        Map<Cell, Integer> turnsTo = new LinkedHashMap<>();
        for (int turns : List.of(0, 1, 3, 2)) turnsTo.put(me.beside(turns), turns);
        Deque<Cell> queue = new ArrayDeque<>(turnsTo.keySet());
        turnsTo.put(me.place(), 0);
        while (!queue.isEmpty()) {
            Cell cell = queue.remove();
            if (isGoal.test(cell)) return turnsTo.get(cell);
            for (int facing = 0; facing < 4 && "empty".equals(known.get(cell)); facing++) {
                Cell other = cell.next(facing);
                if (turnsTo.putIfAbsent(other, turnsTo.get(cell)) == null) queue.add(other);
            }
        }
        return -1;
    }

    /** Anywhere that is free, in the hope that the mate will have gone. */
    static String dodge(Miner me) {
        Cell ahead = me.beside(0);
        boolean isTaken = miners.stream().anyMatch(mate -> mate.place().equals(ahead));
        return "empty".equals(known.get(ahead)) && !isTaken ? "move" : "turn right";
    }

    public static void main(String[] arguments) throws IOException {
        if (System.getenv("MINE_MATCH") == null) {
            throw new IOException("Start it with: mine-arena run --bot FOLDER");
        }
        int count = Integer.parseInt(System.getenv().getOrDefault("MINE_MINERS", "1"));
        List<Miner> team = new ArrayList<>();
        while (team.size() < count) team.add(new Miner());
        int rounds = Integer.parseInt(System.getenv().getOrDefault("MINE_ROUNDS", "1"));
        while (rounds > 0) {
            if (playRound(team)) rounds--;
        }
    }

    /** Says whether the round counts: one that its owner has stopped does not. */
    static boolean playRound(List<Miner> team) throws IOException {
        known.clear();
        store = null;
        miners.addAll(team);
        for (Miner me : miners) me.getReady();
        boolean counts = true;
        while (!miners.isEmpty()) {
            // The server answers once every miner has sent something. So send all, then read all.
            for (Miner me : miners) me.send();
            for (Miner me : List.copyOf(miners)) {
                me.read();
                if ("stopped".equals(me.text("error"))) counts = false;
                if (me.text("x") == null) {
                    miners.remove(me);
                    continue;
                }
                if (store == null) store = new Cell(me.storeAt(1), me.storeAt(2));
                hear(me);
                if (me.action.equals("exit") && me.ok()) miners.remove(me);
            }
            for (Miner me : miners) me.action = decide(me);
        }
        return counts;
    }

    /** One miner: its connection, and its last reply. With a JSON library, parse that instead. */
    static class Miner {
        static final Pattern FIELD = Pattern.compile("\"(\\w+)\":\"?([^\",{}]*)");
        final Socket socket =
                new Socket(System.getenv("MINE_HOST"), Integer.parseInt(System.getenv("MINE_PORT")));
        final BufferedReader in =
                new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        final PrintWriter out = new PrintWriter(socket.getOutputStream(), true, UTF_8);
        final Map<String, String> reply = new HashMap<>();
        final int player;
        /** An op, and its `to` or `item` after a space. */
        String action, line;
        int trips, dodging;

        Miner() throws IOException {
            String hello = "{\"op\":\"hello\",\"protocol\":1,\"password\":%s}%n";
            out.printf(hello, variable("MINE_PASSWORD"));
            read();
            String join = "{\"op\":\"join\",\"match\":%s,\"key\":%s,\"team\":%s}%n";
            out.printf(join, variable("MINE_MATCH"), variable("MINE_KEY"), variable("MINE_TEAM"));
            read();
            if (!ok()) throw new IOException(line);
            player = number("player");
        }

        static String variable(String name) {
            String text = System.getenv(name);
            if (text == null) return "null";
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }

        void getReady() {
            action = "ready";
            trips = 0;
            dodging = 0;
        }

        void send() {
            String[] words = action.split(" ");
            String detail = words[0].equals("turn") ? "to" : "item";
            String rest = words.length > 1 ? ",\"" + detail + "\":\"" + words[1] + "\"" : "";
            if (action.equals("ready")) rest = ",\"wait\":true";
            out.println("{\"op\":\"" + words[0] + "\"" + rest + "}");
        }

        void read() throws IOException {
            if ((line = in.readLine()) == null) throw new IOException("the server hung up");
            reply.clear();
            FIELD.matcher(line).results().forEach(it -> reply.put(it.group(1), it.group(2)));
        }

        /** Null if the field is null or absent. */
        String text(String field) {
            return "null".equals(reply.get(field)) ? null : reply.get(field);
        }

        int number(String field) {
            return text(field) == null ? -1 : Integer.parseInt(text(field));
        }

        int storeAt(int axis) {
            return Integer.parseInt(line.replaceAll(".*\"store\":\\[(\\d+),(\\d+).*", "$" + axis));
        }

        boolean ok() {
            return "true".equals(text("ok"));
        }

        Cell place() {
            return new Cell(number("x"), number("y"));
        }

        /** The cell that it would face after so many right turns. */
        Cell beside(int turns) {
            return place().next(FACINGS.indexOf(text("facing")) + turns);
        }
    }
}
