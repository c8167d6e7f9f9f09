package dev.lull.agent.http;

import java.util.Optional;

/** Answers some paths, from memory and without waiting. */
@FunctionalInterface
public interface Route {
  /** The answer to a GET; empty if the path is another route's. */
  Optional<Response> answer(Request request);
}
