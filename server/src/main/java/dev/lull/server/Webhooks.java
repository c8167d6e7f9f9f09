package dev.lull.server;

import dev.lull.model.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An operator's webhooks, by name. A name follows from the kind, so it is the same in the next
 * release, and is also the webhook's path.
 */
record Webhooks(Map<String, AdmissionWebhook> admissions, Map<String, Converter> converters) {
  static Webhooks of(List<Webhook> webhooks) {
    Map<String, AdmissionWebhook> admissions = new LinkedHashMap<>();
    Map<String, List<ConversionWebhook>> conversions = new LinkedHashMap<>();
    for (Webhook webhook : webhooks) {
      if (webhook instanceof AdmissionWebhook admission) {
        ModelType<?> type = admission.handler().type();
        Kind kind = type.kind();
        String verb = admission.handler().mutates() ? "mutate" : "validate";
        String resource =
            String.join(
                ".", type.plural(), kind.version(), kind.group().isEmpty() ? "core" : kind.group());
        String name = verb + "." + resource;
        for (int number = 2; admissions.containsKey(name); number++) {
          name = verb + "-" + number + "." + resource;
        }
        admissions.put(name, admission);
      } else if (webhook instanceof ConversionWebhook conversion) {
        conversions
            .computeIfAbsent("convert." + conversion.crdName(), none -> new ArrayList<>())
            .add(conversion);
      }
    }
    Map<String, Converter> converters = new LinkedHashMap<>();
    conversions.forEach((name, ofOneKind) -> converters.put(name, new Converter(ofOneKind)));
    return new Webhooks(admissions, converters);
  }

  boolean isEmpty() {
    return admissions.isEmpty() && converters.isEmpty();
  }

  /** The objects that tell the API server of these webhooks. */
  List<Registration> registrations(String operator) {
    List<Registration> all = new ArrayList<>();
    admissions.values().stream()
        .map(webhook -> Registration.ofAdmission(webhook.handler().mutates(), operator))
        .distinct()
        .forEach(all::add);
    converters.values().forEach(converter -> all.add(Registration.ofCrd(converter.crdName())));
    return all;
  }
}
