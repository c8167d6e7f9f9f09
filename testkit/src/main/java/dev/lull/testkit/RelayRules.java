package dev.lull.testkit;

import com.google.common.collect.EvictingQueue;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** A relay's rules, oldest first, and the calls that it has seen. */
final class RelayRules {
  private final List<Rule> rules = new CopyOnWriteArrayList<>();
  private final Queue<Call> calls = EvictingQueue.create(10_000);

  void add(Rule rule) {
    rules.removeIf(Rule::isRemoved);
    rules.add(rule);
  }

  /** Takes all out of force before it closes any, so that no released request meets another. */
  void clear() {
    List<Rule> all = List.copyOf(rules);
    rules.removeAll(all);
    all.forEach(Rule::close);
  }

  /** The first of the eligible rules that claims the call. */
  Optional<Rule> claim(Call call, Predicate<Rule> eligible) {
    return rules.stream().filter(rule -> eligible.test(rule) && rule.claim(call)).findFirst();
  }

  synchronized void record(Call call) {
    calls.add(call);
  }

  synchronized List<Call> calls() {
    return List.copyOf(calls);
  }
}
