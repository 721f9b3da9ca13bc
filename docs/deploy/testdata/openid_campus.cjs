// oidc-provider with its own sample pages. Usage: openid_campus.cjs ISSUER CALLBACK
// Any password will do. The user u123 has the claim number, 123, which is only in userinfo.
const [issuer, callback] = process.argv.slice(2);

import(require.resolve("oidc-provider")).then(({ default: Provider }) => {
  const provider = new Provider(issuer, {
    clients: [{ client_id: "duoselect", client_secret: "a client/secret+", redirect_uris: [callback] }],
    pkce: { required: () => true },
    claims: { openid: ["sub"], profile: ["number"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, number: sub.slice(1) }) }),
  });
  provider.listen(new URL(issuer).port, "127.0.0.1");
});
