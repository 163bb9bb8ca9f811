//! A `DeviceRequest` of ISO/IEC 18013-5, as the query that it amounts to.

use heirloom_claims::cbor::Item;

use super::{AuthorizationRequest, Parameters, Protocol};
use crate::dcql::{ClaimQuery, CredentialQuery, MDOC_FORMAT, Query, Set, System};
use crate::{Error, malformed};

pub(super) fn read(cbor: &[u8], protocol: Protocol) -> Result<AuthorizationRequest, Error> {
    let root = Item::parse(cbor)?;
    let documents =
        root.get("docRequests").and_then(Item::as_array).ok_or_else(|| lacks("docRequests"))?;
    let credentials: Vec<_> =
        documents.iter().enumerate().map(document).collect::<Result<_, _>>()?;
    let information = root.get("deviceRequestInfo").map(Item::embedded).transpose()?;
    let cases = information.as_ref().and_then(|own| own.get("useCases"));
    let cases = cases.map_or(Some(&[][..]), Item::as_array).ok_or_else(|| lacks("useCases"))?;
    let sets = cases.iter().map(|own| use_case(own, documents.len())).collect::<Option<_>>();
    let query = Query::new(credentials, sets.ok_or_else(|| lacks("useCases"))?)?;
    let looks = Vec::from_iter(query.credentials.iter().filter_map(CredentialQuery::looks));
    if looks.iter().enumerate().any(|(position, own)| looks[..position].contains(own)) {
        return Err(malformed(
            "two docRequests would get answers that look alike; give each its own zkSystemId",
        ));
    }
    Ok(AuthorizationRequest {
        query,
        parameters: Parameters::default(),
        transactions: Vec::new(),
        protocol,
        seals: Vec::new(),
    })
}

fn document((position, request): (usize, &Item<'_>)) -> Result<CredentialQuery, Error> {
    let items = request.get("itemsRequest").ok_or_else(|| lacks("itemsRequest"))?.embedded()?;
    let doc_type = items.get("docType").and_then(Item::as_text).ok_or_else(|| lacks("docType"))?;
    let namespaces = items.get("nameSpaces").into_iter().flat_map(Item::members);
    let claims = namespaces.flat_map(|(namespace, elements)| {
        elements.members().map(|(name, retains)| {
            let path = [namespace.as_text()?, name.as_text()?].into();
            Some(ClaimQuery { path, values: None, intent_to_retain: Some(retains.as_bool()?) })
        })
    });
    let zk = items.get("requestInfo").and_then(|own| own.get("zkRequest"));
    let systems = zk.and_then(|own| own.get("systemSpecs")?.as_array()).unwrap_or_default();
    Ok(CredentialQuery {
        id: format!("doc{position}"),
        format: if zk.is_some() { MDOC_FORMAT } else { "mso_mdoc" }.into(),
        types: vec![doc_type.into()],
        claims: claims.collect::<Option<_>>().ok_or_else(|| lacks("nameSpaces"))?,
        systems: systems
            .iter()
            .map(|own| System::read(own.to_value()?))
            .collect::<Result<_, _>>()?,
        ..CredentialQuery::default()
    })
}

fn use_case(case: &Item<'_>, documents: usize) -> Option<Set> {
    let position = |own: &Item<'_>| own.as_integer()?.try_into().ok().filter(|&it| it < documents);
    let option =
        |own: &Item<'_>| own.as_array().filter(|it| !it.is_empty())?.iter().map(position).collect();
    let options = case.get("documentSets")?.as_array().filter(|it| !it.is_empty())?;
    let is_required = case.get("mandatory")?.as_bool()?;
    Some(Set { options: options.iter().map(option).collect::<Option<_>>()?, is_required })
}

fn lacks(member: &str) -> Error {
    malformed(format_args!("the DeviceRequest's {member} is missing or of another type"))
}
