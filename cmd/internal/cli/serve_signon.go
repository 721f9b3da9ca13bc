package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/duoselect/duoselect/selection/auth"
	"github.com/duoselect/duoselect/selection/signon"
)

// signOnOptions are select-serve's flags for the campus's sign-on.
type signOnOptions struct {
	cas, validatePath, caFile string
	client                    signon.Client
	attributes                signon.Attributes

	provider *signon.Provider // nil if there is no sign-on
}

func (o *signOnOptions) addFlags(a *app, flags *pflag.FlagSet) {
	flags.StringVar(&o.cas, "cas", "", a.say("sign on by the CAS server at this `URL`, such as https://ids.example.edu/authserver"))
	flags.StringVar(&o.validatePath, "cas-validate-path", signon.DefaultValidatePath, a.say("where below --cas a ticket is validated; CAS 3.0 has /p3/serviceValidate"))
	flags.StringVar(&o.client.Issuer, "oidc-issuer", "", a.say("sign on by the OpenID provider with this issuer `URL`"))
	flags.StringVar(&o.client.ID, "oidc-client-id", "", a.say("this service's client ID at the OpenID provider"))
	flags.StringVar(&o.client.Secret, "oidc-client-secret", "", a.say("its client secret"))
	flags.StringSliceVar(&o.client.Scopes, "oidc-scopes", []string{"openid", "profile"}, a.say("the scopes that release the number"))
	flags.StringVar(&o.attributes.ID, "sso-id-attribute", "", a.say("the attribute or claim that holds the student or staff number (default: CAS's user, or sub)"))
	flags.StringVar(&o.attributes.Role, "sso-role-attribute", "", a.say("the attribute or claim that tells a student from a teacher with the same number"))
	flags.StringSliceVar(&o.attributes.Students, "sso-student-values",
		[]string{"student", "学生", "本科生", "研究生"}, a.say("its values that mean a student"))
	flags.StringSliceVar(&o.attributes.Teachers, "sso-teacher-values",
		[]string{"teacher", "faculty", "staff", "employee", "教师", "教职工", "教工"}, a.say("its values that mean a teacher or other employee"))
	flags.StringVar(&o.caFile, "sso-ca-cert", "", a.say("trust the sign-on server if this PEM `file` has its certificate's authority"))
}

func (o *signOnOptions) prepare(publicURL string) (err error) {
	byOpenID := o.client.Issuer != "" || o.client.ID != "" || o.client.Secret != ""
	switch {
	case o.cas == "" && !byOpenID && o.attributes.ID == "" && o.attributes.Role == "" && o.caFile == "":
		return nil
	case (o.cas != "") == byOpenID:
		return usageErrorf("sign-on takes either --cas or the --oidc- flags")
	case byOpenID && (o.client.Issuer == "" || o.client.ID == "" || o.client.Secret == ""):
		return usageErrorf("OpenID Connect needs --oidc-issuer, --oidc-client-id and --oidc-client-secret")
	case strings.ContainsAny(o.validatePath, ":?# "):
		return usageErrorf("--cas-validate-path is a path below --cas, such as /p3/serviceValidate")
	case publicURL == "":
		return usageErrorf("sign-on needs --public-url, the address at which browsers reach this service")
	}
	config := signon.Config{PublicURL: publicURL, Attributes: o.attributes}
	if config.Authorities, err = auth.Authorities(o.caFile); err != nil {
		return err
	}
	if byOpenID {
		o.provider, err = signon.NewOpenID(config, o.client)
	} else {
		o.provider, err = signon.NewCAS(config, o.cas, o.validatePath)
	}
	if err != nil {
		return usageError{err}
	}
	return nil
}
