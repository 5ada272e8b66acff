//! Says why a name is not a function.

/// What Go and sprig 3.3.0 have and we do not, apart from the variants that start with `must`.
const LACKING: &str = "abbrev abbrevboth add add1 add1f addf adler32sum ago all any append atoi \
    b32dec b32enc b64dec b64enc bcrypt biggest buildCustomCert call ceil chunk concat date \
    dateInZone dateModify date_in_zone date_modify decryptAES deepCopy deepEqual derivePassword \
    div divf duration durationRound encryptAES env expandenv float64 floor fromJson genCA \
    genCAWithKey genPrivateKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert \
    genSignedCertWithKey getHostByName hello htmlDate htmlDateInZone htpasswd indent initials \
    int64 isAbs keys kindIs kindOf max maxf merge mergeOverwrite min minf mod mul mulf nindent \
    nospace now omit osBase osClean osDir osExt osIsAbs pick pluck plural prepend push randAlpha \
    randAlphaNum randAscii randBytes randInt randNumeric regexFind regexFindAll regexMatch \
    regexQuoteMeta regexReplaceAll regexReplaceAllLiteral regexSplit reverse round semver \
    semverCompare seq set sha1sum sha512sum shuffle sortAlpha splitn sub subf swapcase toDate \
    toDecimal toJson toPrettyJson toRawJson toStrings tuple typeIs typeIsLike typeOf uniq \
    unixEpoch unset until untilStep untitle urlJoin urlParse uuidv4 values without wrap wrapWith";

pub fn explain(name: &str, known: &[&str]) -> String {
    if name.starts_with("must") || LACKING.split(' ').any(|lacking| lacking == name) {
        return format!("jitsonnet lacks the template function `{name}`");
    }
    let nearest = (known.iter().filter(|_| name.len() < 40))
        .map(|candidate| (strsim::levenshtein(name, candidate), candidate))
        .min_by_key(|&(distance, _)| distance);
    match nearest {
        Some((distance, nearest)) if distance <= name.len().div_ceil(3) => {
            format!("there is no function `{name}`; did you mean `{nearest}` or `.{name}`?")
        }
        _ => format!("there is no function `{name}`; for a field, write `.{name}`"),
    }
}
