package dev.lull.server;

import static com.google.common.base.Preconditions.checkArgument;

import dev.lull.model.Kind;
import java.util.function.Function;

/** The two directions between two versions of a kind. */
record ConversionWebhook(ConversionStep<?, ?> up, ConversionStep<?, ?> down) implements Webhook {
  static <A, B> ConversionWebhook of(
      ModelType<A> older, ModelType<B> newer, Function<A, B> toNewer, Function<B, A> toOlder) {
    Kind one = older.kind();
    Kind other = newer.kind();
    checkArgument(
        one.group().equals(other.group())
            && one.name().equals(other.name())
            && older.plural().equals(newer.plural())
            && !one.version().equals(other.version()),
        "A conversion needs two versions of one kind, but was given %s and %s. In @ApiKind, give"
            + " both classes the same group, kind and plural",
        one,
        other);
    return new ConversionWebhook(
        new ConversionStep<>(older, newer, toNewer), new ConversionStep<>(newer, older, toOlder));
  }

  Kind kind() {
    return up.to().kind();
  }

  String crdName() {
    return up.to().plural() + "." + kind().group();
  }
}
