package dev.lull.internal.codec;

import dev.lull.model.Json;
import dev.lull.spi.Codec;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.deser.Deserializers;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.bean.BeanSerializerBase;

/** Lets a record hold a client's class, such as a Pod template, by passing it to its own codec. */
final class EmbeddedModels extends SimpleModule {
  private final List<Codec> clientCodecs;

  EmbeddedModels(List<Codec> clientCodecs) {
    this.clientCodecs = clientCodecs;
  }

  @Override
  public void setupModule(SetupContext context) {
    context.addSerializerModifier(
        new ValueSerializerModifier() {
          @Override
          public ValueSerializer<?> modifySerializer(
              SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> usual) {
            Codec codec = codecOf(bean.getBeanClass());
            return codec != null && usual instanceof BeanSerializerBase ? writer(codec) : usual;
          }
        });
    context.addDeserializers(
        new Deserializers.Base() {
          @Override
          public @Nullable ValueDeserializer<?> findBeanDeserializer(
              JavaType type, DeserializationConfig config, BeanDescription.Supplier bean) {
            Codec codec = codecOf(type.getRawClass());
            return codec == null ? null : reader(codec, type.getRawClass());
          }

          @Override
          public boolean hasDeserializerFor(DeserializationConfig config, Class<?> type) {
            return codecOf(type) != null;
          }
        });
  }

  private @Nullable Codec codecOf(Class<?> type) {
    return clientCodecs.stream().filter(codec -> codec.handles(type)).findFirst().orElse(null);
  }

  private static ValueSerializer<Object> writer(Codec codec) {
    return new ValueSerializer<>() {
      @Override
      public void serialize(Object value, JsonGenerator out, SerializationContext context) {
        context.writeTree(out, codec.encodePart(value));
      }
    };
  }

  private static ValueDeserializer<Object> reader(Codec codec, Class<?> type) {
    return new ValueDeserializer<>() {
      @Override
      public Object deserialize(JsonParser in, DeserializationContext context) {
        return codec.decode(Json.MAPPER.writeValueAsBytes(context.readTree(in)), type);
      }
    };
  }
}
