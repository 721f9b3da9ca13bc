package auth

import (
	"crypto/tls"
	"crypto/x509"
	"os"

	"github.com/duoselect/duoselect/selection"
)

// ClientTLS trusts host's certificate if one of the Authorities in caFile signed it.
func ClientTLS(host, caFile string) (*tls.Config, error) {
	roots, err := Authorities(caFile)
	return &tls.Config{ServerName: host, RootCAs: roots, MinVersion: tls.VersionTLS12}, err
}

// Authorities reads the certificates in a PEM file. With no file it returns
// nil, which stands for the system's.
func Authorities(caFile string) (*x509.CertPool, error) {
	if caFile == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, selection.Refusef("read the certificate authority: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(pem) {
		return nil, selection.Refusef("%s holds no PEM certificate: give the authority's .pem or .crt file", caFile)
	}
	return roots, nil
}
