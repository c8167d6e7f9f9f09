package dev.lull.internal.informer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.lull.internal.http.ApiCalls;
import dev.lull.internal.http.ApiResponse;
import dev.lull.internal.json.Slice;
import dev.lull.internal.json.Slicer;
import dev.lull.internal.thread.Cancellable;
import dev.lull.internal.thread.Scope;
import dev.lull.internal.thread.Task;
import dev.lull.model.ApiException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One list, read page by page. Built-in kinds name the next page before this one's items, and then
 * the server prepares it while these are parsed. Closing drops a prefetched page that was not read.
 */
final class PagedList implements AutoCloseable {
  /** With MAX_BYTES, this ends an endless list that stays within the heap budget. */
  static final int MAX_PAGES = 10_000;

  static final long MAX_BYTES = 8L << 30;

  private final Function<String, ApiResponse> request;
  private final Scope scope;
  private final HeapBudget budget;
  private @Nullable CompletableFuture<ApiResponse> ahead;
  private Cancellable fetching = Cancellable.NOTHING;
  private String token = "";
  private String version = "";
  private boolean sawItems;
  private long bytes;

  /** A list whose pages this function asks for, by continue token. */
  PagedList(Function<String, ApiResponse> request, Scope scope, HeapBudget budget) {
    this.request = request;
    this.scope = scope;
    this.budget = budget;
  }

  /** Hands over every item, and returns the list's resource version. */
  String readAll(Consumer<Slice> items) throws InterruptedException {
    for (int page = 0; page == 0 || !token.isEmpty(); page++) {
      require(page < MAX_PAGES, "The server's list has more than " + MAX_PAGES + " pages");
      read(items, /* looksAhead= */ true);
    }
    return version;
  }

  /** The list's resource version, from its first page alone. */
  String readVersion() throws InterruptedException {
    read(item -> {}, /* looksAhead= */ false);
    return version;
  }

  @Override
  public void close() {
    fetching.cancel();
    if (ahead != null) {
      CompletableFuture<?> unusedOnceClosed = ahead.thenAccept(ApiResponse::close);
    }
  }

  private void read(Consumer<Slice> items, boolean looksAhead) throws InterruptedException {
    Cancellable tie = Cancellable.NOTHING;
    try (ApiResponse page = next();
        HeapBudget.Reservation buffer = budget.reserve()) {
      tie = Task.whileBlockedOn(page); // A prefetched page belongs to another task.
      String askedWith = token;
      version = "";
      sawItems = false;
      Slicer slicer = new Slicer(page, ApiCalls.MAX_OBJECT_BYTES, buffer::grow);
      slicer.fields(
          name -> {
            switch (name) {
              case "items" -> {
                if (looksAhead && !version.isEmpty() && !token.isEmpty() && ahead == null) {
                  fetchAhead(token);
                }
                for (boolean more = slicer.firstItem(); more; more = slicer.nextItem()) {
                  items.accept(counted(slicer.value()));
                }
                sawItems = true;
              }
              case "metadata" -> {
                JsonNode metadata = counted(slicer.value()).tree();
                version = metadata.path("resourceVersion").asString("");
                token = metadata.path("continue").asString("");
                require(
                    token.isEmpty() || !token.equals(askedWith),
                    "The server's list leads back to the same page");
              }
              default -> counted(slicer.value());
            }
          });
      // A 200 reply that is not a list, such as a proxy's page, must not empty the cache.
      require(
          !slicer.hasMore() && sawItems && !version.isEmpty(),
          "The server's answer to a list is not a list");
    } finally {
      tie.cancel();
    }
  }

  private void fetchAhead(String nextToken) {
    CompletableFuture<ApiResponse> page = new CompletableFuture<>();
    ahead = page;
    fetching =
        scope.run(
            "next page",
            () -> {
              try {
                page.complete(request.apply(nextToken));
              } catch (RuntimeException | Error e) {
                page.completeExceptionally(e);
              }
            });
  }

  private ApiResponse next() throws InterruptedException {
    if (ahead == null) {
      return request.apply(token);
    }
    try {
      ApiResponse page = ahead.get();
      ahead = null;
      fetching = Cancellable.NOTHING;
      return page;
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new AssertionError(e);
    }
  }

  @CanIgnoreReturnValue
  private Slice counted(Slice value) {
    bytes += value.length();
    require(bytes <= MAX_BYTES, "The server's list is longer than " + (MAX_BYTES >> 30) + " GiB");
    return value;
  }

  private static void require(boolean condition, String problem) {
    if (!condition) {
      throw new ApiException("BadReply", problem, null);
    }
  }
}
