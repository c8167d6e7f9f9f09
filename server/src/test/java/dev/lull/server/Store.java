package dev.lull.server;

import dev.lull.crd.KeyedBy;
import dev.lull.model.ApiKind;
import dev.lull.model.Metadata;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kind whose older version has no owner and no admins, and rounds sizes up to whole Gi. */
@ApiKind(group = "example.com", version = "v1")
record Store(Metadata metadata, Store.Spec spec) {
  static final Webhook CONVERSION =
      Webhook.converting(Beta.class, Store.class, Beta::toV1, Beta::fromV1);

  static final String CRD =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: stores.example.com}
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Store, plural: stores}
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      owner: {type: string}
                      disk: {type: object, properties: {amount: {type: integer}, unit: {type: string}}}
                      users:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [login]
                        items:
                          type: object
                          required: [login]
                          properties: {login: {type: string}, admin: {type: boolean}}
          - name: v1beta1
            served: true
            storage: false
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  spec:
                    type: object
                    properties:
                      sizeGi: {type: integer}
                      users:
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [login]
                        items: {type: object, required: [login], properties: {login: {type: string}}}
      """;

  record Spec(
      @Nullable String owner,
      @Nullable Disk disk,
      @Nullable Disk spare,
      @Nullable @KeyedBy("login") List<User> users,
      @Nullable List<User> guests) {}

  record Disk(int amount, String unit) {}

  record User(String login, @Nullable Boolean admin) {}

  @ApiKind(group = "example.com", version = "v1beta1", kind = "Store")
  record Beta(Metadata metadata, Beta.Spec spec) {
    record Spec(
        @Nullable Integer sizeGi,
        @Nullable Integer spareGi,
        @Nullable @KeyedBy("login") List<Login> users,
        @Nullable List<Login> guests) {}

    record Login(String login) {}

    Store toV1() {
      return new Store(
          metadata,
          new Store.Spec(
              null,
              disk(spec.sizeGi()),
              disk(spec.spareGi()),
              users(spec.users()),
              users(spec.guests())));
    }

    static Beta fromV1(Store store) {
      Store.Spec spec = store.spec();
      return new Beta(
          store.metadata(),
          new Beta.Spec(
              gi(spec.disk()), gi(spec.spare()), logins(spec.users()), logins(spec.guests())));
    }

    private static Disk disk(Integer gi) {
      return gi == null ? null : new Disk(gi, "Gi");
    }

    private static Integer gi(Disk disk) {
      if (disk == null) {
        return null;
      }
      return disk.unit().equals("Gi") ? disk.amount() : (disk.amount() + 1023) / 1024;
    }

    private static List<User> users(List<Login> all) {
      return all == null ? null : all.stream().map(it -> new User(it.login(), null)).toList();
    }

    private static List<Login> logins(List<User> all) {
      return all == null ? null : all.stream().map(it -> new Login(it.login())).toList();
    }
  }
}
