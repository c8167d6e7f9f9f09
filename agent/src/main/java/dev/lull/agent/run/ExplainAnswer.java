package dev.lull.agent.run;

import dev.lull.Explanation;
import java.util.List;

/**
 * The body of {@code /explain}.
 *
 * @param replica who answers
 * @param leading whether it leads; a standby has little to tell
 * @param sharded whether it speaks for all replicas, of which none stands by
 * @param problems why what other replicas remember may be missing
 * @param kind as the hub spells it
 * @param explanations empty if no controller remembers the object
 */
public record ExplainAnswer(
    Replica replica,
    boolean leading,
    boolean sharded,
    List<String> problems,
    String kind,
    List<Explanation> explanations) {}
