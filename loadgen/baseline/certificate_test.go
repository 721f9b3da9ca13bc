package baseline

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/duoselect/duoselect/testenv/must"
)

// Most campuses have the first kind of key. The second signs a handshake far faster.
func rsaKey() (crypto.Signer, error)   { return rsa.GenerateKey(rand.Reader, 2048) }
func ecdsaKey() (crypto.Signer, error) { return ecdsa.GenerateKey(elliptic.P256(), rand.Reader) }

// writeCertificate returns a client's settings that trust the certificate and resume no session.
func writeCertificate(b *testing.B, dir string, newKey func() (crypto.Signer, error)) *tls.Config {
	b.Helper()
	key, err := newKey()
	must.Succeed(b, err)
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotAfter: time.Now().Add(time.Hour)}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must.Succeed(b, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(key)
	must.Succeed(b, err)
	cert := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	must.Succeed(b, os.WriteFile(filepath.Join(dir, "cert.pem"), cert, 0o600))
	must.Succeed(b, os.WriteFile(filepath.Join(dir, "key.pem"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}), 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(cert)
	return &tls.Config{RootCAs: roots, ServerName: "localhost", MinVersion: tls.VersionTLS12}
}
