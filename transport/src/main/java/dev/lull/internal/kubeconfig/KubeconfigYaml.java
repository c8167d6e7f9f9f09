package dev.lull.internal.kubeconfig;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Lists;
import dev.lull.model.Json;
import java.util.IdentityHashMap;
import java.util.List;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A kubeconfig's text as a tree in which scalars stay text, and aliases and merge keys count. */
final class KubeconfigYaml {
  private static final LoadSettings SETTINGS =
      LoadSettings.builder()
          .setCodePointLimit(Integer.MAX_VALUE)
          .setBufferSize(1 << 16)
          .setMaxAliasesForCollections(Integer.MAX_VALUE)
          .build();

  /** Each anchored node is converted once, so aliases cost neither time nor memory. */
  private final IdentityHashMap<Node, JsonNode> converted = new IdentityHashMap<>();

  private KubeconfigYaml() {}

  static JsonNode parse(String where, String yaml) {
    JsonNode root = Json.object();
    try {
      for (Node document : new Compose(SETTINGS).composeAllFromString(yaml)) {
        JsonNode tree = new KubeconfigYaml().tree(document);
        checkArgument(
            tree.isNull() || root.isEmpty(), "%s holds more than one YAML document", where);
        root = tree.isNull() ? root : tree;
      }
    } catch (YamlEngineException | NumberFormatException e) {
      // The parser's message quotes the source, so neither it nor the cause may be passed on.
      String line =
          e instanceof MarkedYamlEngineException marked
              ? marked.getProblemMark().map(at -> ", near line " + (at.getLine() + 1)).orElse("")
              : "";
      throw new IllegalArgumentException(where + " is not valid YAML" + line);
    } catch (StackOverflowError e) {
      // The library recurses, and has no limit on depth.
      throw new IllegalArgumentException(where + " is nested too deeply, or contains itself");
    }
    checkArgument(root.isObject(), "%s is not a YAML mapping with clusters and contexts", where);
    return root;
  }

  private JsonNode tree(Node node) {
    if (node instanceof ScalarNode scalar) {
      return scalar.isPlain() && scalar.getValue().matches("|~|null|Null|NULL")
          ? Json.MAPPER.nullNode()
          : Json.MAPPER.stringNode(scalar.getValue());
    }
    JsonNode tree = converted.get(node);
    if (tree == null) {
      tree =
          node instanceof SequenceNode list
              ? Json.MAPPER.createArrayNode().addAll(Lists.transform(list.getValue(), this::tree))
              : mapping((MappingNode) node);
      converted.put(node, tree);
    }
    return tree;
  }

  /** As for kubectl, the last value of a key counts, but the first among merged mappings. */
  private ObjectNode mapping(MappingNode mapping) {
    ObjectNode object = Json.object();
    for (NodeTuple entry : mapping.getValue()) {
      String key = tree(entry.getKeyNode()).asString("");
      JsonNode value = tree(entry.getValueNode());
      if (key.equals("<<") && value.isContainer()) {
        Lists.reverse(value.isArray() ? List.copyOf(value.values()) : List.of(value))
            .forEach(merged -> merged.forEachEntry(object::set));
      } else {
        object.set(key, value);
      }
    }
    return object;
  }
}
