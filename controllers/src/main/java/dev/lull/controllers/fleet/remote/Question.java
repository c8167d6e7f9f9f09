package dev.lull.controllers.fleet.remote;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.lull.controllers.fleet.api.ObjectId;
import dev.lull.controllers.fleet.model.Footprint;
import dev.lull.model.Json;
import tools.jackson.databind.node.ObjectNode;

/**
 * An object that a pulling member is about to delete. Only the hub knows whether another placement
 * wants it, so a member that is cut off deletes nothing.
 *
 * @param defines the kind that it defines, if it is a CRD
 */
public record Question(
    ObjectId object, @JsonInclude(JsonInclude.Include.NON_EMPTY) String defines) {
  /** Of all placements together, a member asks this many at a time. */
  public static final int MOST = 5_000;

  /** Keeps it small, whoever wrote it. */
  public Question {
    object = Limits.id(object);
    defines = Limits.text(defines, Limits.NAME);
  }

  /** The question about this object. */
  public static Question about(ObjectNode live) {
    ObjectId id = ObjectId.of(live);
    return new Question(
        id, Footprint.isDefinition(id) ? live.at("/spec/names/kind").asString("") : "");
  }

  /** As much of the object as an answer depends on. */
  ObjectNode outline() {
    ObjectNode outline =
        Json.object().put("apiVersion", object.type().apiVersion()).put("kind", object.kind());
    outline.putObject("metadata").put("namespace", object.namespace()).put("name", object.name());
    ObjectNode spec = outline.putObject("spec");
    spec.put("group", object.name().substring(object.name().indexOf('.') + 1));
    spec.putObject("names").put("kind", defines);
    return outline;
  }
}
