package dev.lull.controllers.fleet.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.primitives.Ints;
import tools.jackson.databind.JsonNode;

/** A number of members, written as {@code 2} or {@code "25%"}. */
public record CountOrPercent(int amount, boolean percent) {
  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static CountOrPercent parse(JsonNode written) {
    String text = written.asString();
    checkArgument(
        text.matches("\\d{1,9}%?"), "'%s' is neither a count nor a percentage such as 25%", text);
    return new CountOrPercent(Integer.parseInt(text.replace("%", "")), text.endsWith("%"));
  }

  /** The number of members that this means for a target. A percentage is rounded up. */
  public int of(int target) {
    return percent ? Ints.saturatedCast(((long) amount * target + 99) / 100) : amount;
  }

  @JsonValue
  Object written() {
    return percent ? amount + "%" : amount;
  }
}
