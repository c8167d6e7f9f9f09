package dev.lull.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** A fault that a relay applies to matching requests, until the rule is closed or used up. */
public final class Rule implements AutoCloseable {
  private final Predicate<Call> match;
  private final Fault fault;
  private final long spared;
  private final long times;
  private final AtomicLong matched = new AtomicLong();
  private final CountDownLatch removed = new CountDownLatch(1);

  private Rule(Builder builder, Fault fault) {
    this.match = builder.match;
    this.spared = builder.spared;
    this.times = builder.times;
    this.fault = fault;
  }

  /** How many requests, or events, have met the fault. */
  public int hits() {
    return (int) Math.min(times, Math.max(0, matched.get() - spared));
  }

  /** Removes the rule, and lets go of what it holds back. */
  @Override
  public void close() {
    removed.countDown();
  }

  Fault fault() {
    return fault;
  }

  boolean isRemoved() {
    return removed.getCount() == 0;
  }

  void awaitRemoval() throws InterruptedException {
    removed.await();
  }

  /** Counts the call if it matches, and says whether it is to meet the fault. */
  boolean claim(Call call) {
    if (isRemoved() || !match.test(call)) {
      return false;
    }
    long position = matched.getAndIncrement() - spared;
    return position >= 0 && position < times;
  }

  /** A rule that lacks only its fault. */
  public static final class Builder {
    private final RelayRules rules;
    private final Predicate<Call> match;
    private long spared;
    private long times = Long.MAX_VALUE;

    Builder(RelayRules rules, Predicate<Call> match) {
      this.rules = rules;
      this.match = match;
    }

    /** Spares the first matches. */
    public Builder after(int matches) {
      checkArgument(matches >= 0, "Cannot spare %s matches", matches);
      spared = matches;
      return this;
    }

    /** Applies the fault this often; by default, until the rule is closed. */
    public Builder times(int matches) {
      checkArgument(matches >= 0, "Cannot apply a fault %s times", matches);
      times = matches;
      return this;
    }

    /** Puts the rule into force. */
    public Rule inject(Fault fault) {
      Rule rule = new Rule(this, fault);
      rules.add(rule);
      return rule;
    }
  }
}
