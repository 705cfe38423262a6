package io.warpfuse.compiler.store;

import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.warpfuse.compiler.interpret.profile.Profile;
import io.warpfuse.compiler.intrinsic.Substitutions;
import io.warpfuse.compiler.intrinsic.TableHashes;
import io.warpfuse.compiler.intrinsic.reflect.DirectAccess;
import io.warpfuse.compiler.ir.Block;
import io.warpfuse.compiler.ir.Homes;
import io.warpfuse.compiler.ir.Op;
import io.warpfuse.compiler.ir.Value;
import io.warpfuse.compiler.model.JvmMethod;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A profile as bytes. No method is named: writer and reader both start at the entry and follow the calls in the same
 * order, which also finds the methods that the translator made up.
 */
final class ProfileFormat {
    private ProfileFormat() {}

    static List<RememberedCall> rememberedCalls(JvmMethod entry, Profile profile) {
        List<RememberedCall> calls = new ArrayList<>();
        walk(
                entry,
                profile,
                (seen, blocks) -> {},
                (call, site) -> site.answers().forEach(answer -> calls.add(new RememberedCall(call.method(), answer))));
        return calls;
    }

    /** Leaves out the answers that have no origin, and the handles that have no name. */
    static void write(Output sink, JvmMethod entry, Profile profile, ClassTable classes, Origins origins) {
        sink.writeBoolean(profile.areContextsMerged());
        sink.writeBoolean(profile.keepsJournal());
        sink.writeBoolean(profile.fillsBlanks());
        sink.writeLong(profile.costs().instructions());
        sink.writeLong(profile.costs().bytes());
        walk(
                entry,
                profile,
                (seen, blocks) -> {
                    sink.writeVarInt(blocks.size(), true);
                    for (Block block : blocks) sink.writeBoolean(seen.reached(block.id()));
                    forEachAccess(seen, blocks, access -> sink.writeByte(profile.homesOf(access)));
                },
                (call, site) -> {
                    sink.writeBoolean(site.missed());
                    Lists.write(sink, site.routes().entrySet(), route -> {
                        sink.writeInt(route.getKey().context());
                        classes.write(sink, route.getKey().receiver());
                        sink.writeInt(route.getValue());
                    });
                    List<Integer> answers = site.answers().stream()
                            .flatMap(answer -> origins.numberOf(answer).stream())
                            .toList();
                    Lists.write(sink, answers, sink::writeInt);
                    Lists.write(sink, namedAccesses(site), access -> classes.writeAny(sink, access.subject()));
                });
    }

    /** Translates every method that the profile has. */
    static Profile read(Input source, JvmMethod entry, ClassTable classes, Map<Integer, RememberedCall> answers) {
        Profile profile = new Profile();
        if (source.readBoolean()) profile.mergeContexts();
        if (source.readBoolean()) profile.keepJournal();
        if (source.readBoolean()) profile.fillBlanks();
        profile.cost(source.readLong(), source.readLong());
        walk(
                entry,
                profile,
                (seen, blocks) -> {
                    if (source.readVarInt(true) != blocks.size()) throw new KryoException("a method has other blocks");
                    for (Block block : blocks) {
                        if (source.readBoolean()) profile.reach(seen, block.id());
                    }
                    forEachAccess(seen, blocks, access -> profile.meet(access, source.readByte() & Homes.ANY));
                },
                (call, site) -> {
                    if (source.readBoolean()) profile.miss(site);
                    Lists.forEach(source, () -> {
                        Profile.Route route = new Profile.Route(source.readInt(), classes.read(source));
                        if (!route.receiver().isSubtypeOf(call.method().owner()))
                            throw new KryoException("another call");
                        profile.route(site, route, source.readInt());
                    });
                    Lists.forEach(source, () -> {
                        RememberedCall known = answers.get(source.readInt());
                        if (known == null || known.method() != call.method()) throw new KryoException("another call");
                        profile.remember(site, known.answer());
                    });
                    Lists.forEach(source, () -> profile.access(site, call.method(), classes.readAny(source)));
                });
        profile.commit();
        return profile;
    }

    private static void forEachAccess(Profile.Method seen, List<Block> blocks, Consumer<Object> action) {
        for (Block block : blocks) {
            for (int index = 0;
                    seen.reached(block.id()) && index < block.instructions().size();
                    index++) {
                if (Homes.concern(block.instructions().get(index).op())) action.accept(seen.accessAt(block, index));
            }
        }
    }

    private static List<DirectAccess> namedAccesses(Profile.Site site) {
        return site.accesses().stream().filter(DirectAccess::isNamed).toList();
    }

    /** Each callback runs before the walk looks at what it was given, so a reader can fill that in. */
    private static void walk(
            JvmMethod entry,
            Profile profile,
            BiConsumer<Profile.Method, List<Block>> onMethod,
            BiConsumer<Value, Profile.Site> onSite) {
        Set<JvmMethod> visited = new HashSet<>();
        Queue<JvmMethod> open = new ArrayDeque<>(List.of(profile.startOf(entry)));
        for (JvmMethod method = open.poll(); method != null; method = open.poll()) {
            if (!visited.add(method)) continue;
            List<Block> blocks = Substitutions.graphOf(method).blocks();
            Profile.Method seen = profile.of(method);
            onMethod.accept(seen, blocks);
            for (Block block : blocks) {
                if (!seen.reached(block.id())) continue;
                for (Value call : block.instructions()) {
                    if (call.op() == Op.CALL) open.add(call.method());
                    if (call.op() == Op.CALL || !call.op().isCall()) continue;
                    Profile.Site site = seen.site(block.id());
                    onSite.accept(call, site);
                    if (site.missed()) open.add(call.method());
                    namedAccesses(site).forEach(access -> open.add(access.body()));
                    for (Profile.Route route : site.routes().keySet())
                        open.add(TableHashes.select(method, route.receiver(), call.method()));
                }
            }
        }
    }
}
