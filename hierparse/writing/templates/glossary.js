// What the labels mean, in plain words. Each line of a table is a label and then its meaning.
const glossary = (lines) => new Map(lines.trim().split("\n").map((line) => line.match(/(\S+) (.*)/).slice(1)));

const PARTS_OF_SPEECH = glossary(`
ADJ Adjective: says what something is like, as “green” or “tired” does.
ADP Adposition: a preposition such as “under”, or a word that does the same after its noun.
ADV Adverb: says how, when, where or how much, as “slowly” or “very” does.
AUX Auxiliary: a helping or linking verb, such as “has” in “has left” or “is” in “is late”.
CCONJ Coordinating conjunction: joins equals, as “and” or “but” does.
DET Determiner: goes with a noun to say which one is meant, as “the” or “every” does.
INTJ Interjection: a call or reaction that can stand alone, such as “ouch” or “hello”.
NOUN Noun: a word for a kind of person, thing or idea, such as “baker” or “hope”.
NUM Numeral: a number, in letters or in digits.
PART Particle: a small grammatical word that fits no other class, such as “not”, or “to” in “to swim”.
PRON Pronoun: stands in for a noun, as “she” or “something” does.
PROPN Proper noun: a name or a part of one, such as “Lisbon”.
PUNCT Punctuation: a mark such as a comma or a bracket.
SCONJ Subordinating conjunction: makes one clause a part of another, as “because” or “if” does.
SYM Symbol: a sign that stands for a word or a feeling, such as % or an emoji.
VERB Verb: says what happens or is the case, as “swim” or “know” does.
X Other: fits no class, like a broken word or one from another language.
`);

const ENGLISH_TAGS = glossary(`
CC a conjunction such as “and”
CD a number
DT a determiner such as “the”
EX the “there” of “there is”
FW a foreign word
IN a preposition, or a conjunction such as “because”
JJ an adjective
JJR a comparative adjective, such as “older”
JJS a superlative adjective, such as “oldest”
LS the number or letter of an item in a list
MD a modal verb such as “can”
NN a singular noun
NNS a plural noun
NNP a singular name
NNPS a plural name
PDT a word before a determiner, such as “half” in “half the cake”
POS the possessive ending ’s
PRP a personal pronoun
PRP$ a possessive pronoun such as “my”
RB an adverb
RBR a comparative adverb, such as “sooner”
RBS a superlative adverb, such as “soonest”
RP the particle of a verb, such as “up” in “give up”
SYM a symbol
TO the “to” before a verb
UH an interjection
VB a verb in its base form, such as “sing”
VBD a verb in the past tense, such as “sang”
VBG a verb in -ing
VBN a past participle, such as “sung”
VBP a verb in the present tense, as in “we sing”
VBZ a verb in the present tense with -s, as in “she sings”
WDT a determiner that asks or relates, such as “which”
WP a pronoun that asks or relates, such as “who”
WP$ the word “whose”
WRB an adverb that asks or relates, such as “where”
ADD a web or mail address
AFX a prefix or suffix that is written apart
GW a piece of a word that was wrongly split
HYPH a hyphen
NFP decorative punctuation, or a smiley
XX a word that could not be made out
-LRB- an opening bracket
-RRB- a closing bracket
\`\` an opening quotation mark
'' a closing quotation mark
, a comma, or a mark that is used like one
. a mark that ends a sentence
: a colon, a dash or a similar mark
$ a currency sign
`);

const RELATIONS = glossary(`
acl A clause that describes a noun: “barking” in “a dog barking outside”.
acl:relcl A relative clause: “sang” in “the girl who sang”.
advcl A clause that gives a time, reason, condition or the like: “rains” in “stay if it rains”.
advmod An adverb that adds to its head: “slowly” in “walk slowly”.
amod An adjective that describes a noun: “old” in “an old map”.
appos A second way to name the same thing: “baker” in “Ida, our baker”.
aux A helping verb: “has” in “has left”.
aux:pass The helping verb of a passive: “was” in “was sold”.
case A preposition or similar word, which hangs from its noun: “under” in “under the bed”.
cc The word that joins equals: “and” in “salt and pepper”.
cc:preconj The first half of a two-part conjunction: “either” in “either tea or milk”.
ccomp A clause that completes its head and has a subject of its own: “left” in “I know she left”.
clf A classifier: a word that sorts a counted noun by its kind, as Chinese 本 does for books.
compound A part of a compound: “garden” in “garden gate”.
compound:lvc The noun that gives an almost empty verb its meaning, like “walk” in “take a walk”.
compound:prt The particle of a verb: “up” in “give up”.
compound:svc One of several verbs in a row that tell of a single event.
conj A later member of a list, which hangs from the first: “pepper” in “salt and pepper”.
cop The linking verb, which hangs from what is said of the subject: “is” in “she is late”.
csubj A clause that serves as the subject: “won” in “that we won amazed them”.
dep A link that could not be given a more exact name.
det A determiner of a noun: “the” in “the map”.
det:predet A word before the determiner: “half” in “half the cake”.
discourse A word that keeps talk going or shows a feeling: “oh” in “oh, I see”.
dislocated A phrase at the edge of a clause, which a pronoun often repeats: “dog” in “that dog, it never sleeps”.
expl A pronoun that fills a place and refers to nothing: “it” in “it seems that we won”.
expl:pv A reflexive pronoun that is simply part of its verb: “sich” in German “sich beeilen”.
fixed A later word of a set phrase that works as one small word: “of” in “because of”.
flat A later word of a name, date or other phrase in which no word leads: “Berg” in “Ida Berg”.
goeswith A later piece of a word that was wrongly split: “gether” in “to gether”.
iobj The indirect object, often the receiver: “him” in “give him the key”.
list A later item in a run of entries, such as the lines of an address.
mark The word that introduces a subordinate clause: “if” in “stay if it rains”.
nmod A noun that says more about another noun: “house” in “the roof of the house”.
nsubj The subject: “dogs” in “dogs bark”.
nummod A number that counts a noun: “three” in “three eggs”.
obj The direct object: “key” in “find the key”.
obl A noun that adds a place, time, means or the like, often with a preposition: “bed” in “sleep in a bed”.
obl:agent The doer in a passive clause: “Ida” in “sold by Ida”.
orphan A word whose own head was left out: “milk” in “I had tea and Ida milk”.
parataxis A clause set beside another with nothing to join them: “think” in “it is late, I think”.
punct A punctuation mark.
ref A relative pronoun, linked to the noun that it stands for: “who” in “the girl who sang”.
reparandum A false start that the speaker replaces: “Monday” in “on Monday, no, Friday”.
root The main word of the sentence, from which all others hang.
vocative The one who is spoken to: “Ida” in “Ida, come here”.
xcomp A verb or adjective that completes its head and borrows its subject: “swim” in “I want to swim”.
`);

const SUBTYPES = glossary(`
arg its head requires it
att it stands as an attribute of a noun
cleft it is part of a sentence like “it was Ida who sang”
cop its clause has a linking verb
desc it is a title or description before a name
emph it adds emphasis
foreign the words are from another language
gov the number decides the noun’s case
lmod it gives a place
mod its head could do without it
name the words form a name
neg it negates
npmod it has no preposition
outer what is said of it is a whole clause
pass its clause is passive
poss it names the owner
pred it says what something is or becomes
relcl it is a relative clause
tmod it gives a time
unmarked it has no preposition
xsubj it is borrowed from the verb above
`);

// A feature's meaning, and after each | a value and its meaning.
const FEATURES = glossary(`
Abbr Whether the word is an abbreviation
AdjType The kind of adjective|Attr used with a noun|Pred used after a linking verb
AdpType The kind of adposition|Prep before its noun|Post after its noun|Circ on both sides|Voc with an added vowel
AdvType The kind of adverb|Loc of place|Tim of time|Man of manner|Deg of degree
Animacy Whether grammar treats the thing as alive|Anim alive|Inan not alive|Hum human|Nhum not human
Aspect How the event unfolds in time|Imp seen as going on|Perf seen as complete|Prog in progress|Hab done as a habit|Iter done repeatedly|Prosp about to happen|Dur lasting a while
Case The form that shows the word’s role|Nom nominative, for the subject|Acc accusative, for the object|Gen genitive, “of”|Dat dative, “to” or “for”|Voc vocative, for calling someone|Loc locative, “at”|Ins instrumental, “by means of”|Abl ablative, “from”|Abs absolutive, for an object, or a subject that has none|Erg ergative, for a subject that has an object|Par partitive, “some of”|Ess essive, “as”|Tra translative, “turning into”|Com comitative, “together with”|Abe abessive, “without”|Ine inessive, “inside”|Ill illative, “into”|Ela elative, “out of”|Ade adessive, “on” or “near”|All allative, “towards”|Sup superessive, “on top of”|Sub sublative, “onto”|Del delative, “off”|Ter terminative, “as far as”|Tem temporal, “at the time of”|Cau causative, “because of”|Ben benefactive, “for the sake of”|Dis distributive, “for each”|Equ equative, “like”|Cmp comparative, “than”|Lat lative, “to”
Clitic A small word that is attached to this one
Clusivity Whether “we” takes in the listener|In it does|Ex it does not
Compound Whether the word is made of several
ConjType The kind of conjunction|Comp it compares|Oper it is used in arithmetic
Connegative Whether this is the form that follows a negative verb
Definite Whether the listener is expected to know which one is meant|Def definite, as with “the”|Ind indefinite, as with “a”|Spec a particular one that is new to the listener|Cons the form before a noun that completes it|Com partly definite
Degree The degree of comparison|Pos plain, like “old”|Cmp comparative, like “older”|Sup superlative, like “oldest”|Abs very much so|Equ just as much so|Dim made small|Aug made large
Deixis How far away the thing is|Prox near|Med a little way off|Remt far
DeixisRef From whom distance is judged|1 the speaker|2 the listener
Derivation The ending that made this word from another
Dialect The dialect that the form belongs to
Emph Whether the form is emphatic
Evident How the speaker knows|Fh at first hand|Nfh from others, or by inference
ExtPos The part of speech of the whole phrase that this word starts
Foreign Whether the word is from another language
Form A special shape of the word|Len its first sound is softened|Ecl its first sound is replaced|Emp emphatic|HPref with h in front
Gender The grammatical gender|Masc masculine|Fem feminine|Neut neuter|Com common, which merges masculine and feminine
HebBinyan The pattern that a Hebrew verb is built on
Hyph Whether this is a part of a hyphenated word
InfForm Which of the language’s infinitives this is
InflClass The group of words that inflect like this one
Mood How the speaker presents the event|Ind indicative, as a fact|Imp imperative, as an order|Cnd conditional, as what would happen|Sub subjunctive, as imagined or reported|Pot potential, as possible|Jus jussive, as what should happen|Opt optative, as a wish|Des desiderative, as wanted|Nec necessitative, as needed|Qot quotative, as hearsay|Int interrogative, as a question
Mutation How the first sound has changed|SM softened|NM made nasal|AM made breathy
NameType The kind of name|Geo of a place|Prs of a person|Giv a given name|Sur a family name|Pat from the father’s name|Com of an organisation|Pro of a product|Nat of a people|Oth another kind
NounClass The class of nouns that decides which forms go with this word
Number How many are meant|Sing singular, one|Plur plural, several|Dual dual, two|Ptan plural in form only, like “scissors”|Coll a group taken as one|Count the form after a numeral|Pauc a few
NumForm How the number is written|Word in letters|Digit in digits|Roman in Roman numerals|Combi in digits with an ending
NumType The kind of number|Card a count, like “three”|Ord a rank, like “third”|Mult a number of times, like “twice”|Frac a fraction|Dist so many each|Sets a count of sets|Range a range
PartForm Which participle this is|Pres present|Past past|Agt the one that names the doer|Neg negative
PartType The kind of particle|Inf it marks an infinitive|Neg it negates|Vb it goes with a verb|Voc it goes with a call
Person Who is meant|1 the speaker|2 the listener|3 someone or something else|0 no one in particular|4 a further third party
Polarity Whether the word affirms or denies|Pos it affirms|Aff it affirms|Neg it denies
Polite How polite the form is|Infm familiar|Form formal|Elev it honours another|Humb it humbles the speaker
Poss Whether the word shows ownership, like “my”
PrepCase Whether this form follows a preposition|Pre it does|Npr it does not
PronType The kind of pronoun or determiner|Prs personal, like “she”|Art an article, like “the”|Dem pointing, like “this”|Int asking, like “who?”|Rel relative, like “who” in “the girl who sang”|Ind indefinite, like “some”|Neg negative, like “nobody”|Tot for all, like “every”|Rcp mutual, like “each other”|Emp emphatic, like “itself”|Exc exclaiming, like “what a day!”
PunctSide Which of a pair of marks this is|Ini the opening one|Fin the closing one
PunctType The kind of mark|Peri a full stop|Comm a comma|Colo a colon|Semi a semicolon|Dash a dash|Brck a bracket|Quot a quotation mark|Qest a question mark|Excl an exclamation mark
Reflex Whether the word points back to the subject, like “herself”
Strength Which of two sets of forms this is from|Strong the strong one|Weak the weak one
Style The style of the word|Arch old-fashioned|Coll colloquial|Expr expressive|Form formal|Rare rare|Slng slang|Vrnc dialect|Vulg vulgar
Subcat Whether the verb takes an object|Tran it does|Intr it does not
Tense When the event takes place|Past in the past|Pres in the present|Fut in the future|Imp imperfect, going on in the past|Pqp pluperfect, before another past event
Typo Whether the word is misspelt
Uninflect Whether the word never changes its form
Variant Which of the word’s shapes this is|Short the short one|Long the long one
VerbForm The form of the verb|Fin finite, which can carry a sentence, like “sings”|Inf infinitive, like “to sing”|Part participle, like “sung”|Ger gerund, like “singing” in “by singing”|Conv converb, used like an adverb|Vnoun a noun made from the verb|Sup supine|Gdv gerundive, for what is to be done
VerbType The kind of verb|Aux helping|Cop linking|Mod modal, like “must”
Voice How the subject takes part|Act active, it acts|Pass passive, it is acted on|Mid middle, it acts and is affected|Cau causative, it makes another act|Rcp reciprocal, they act on each other|Rfl reflexive, it acts on itself
`);

const LAYERS = glossary(`
psor the owner
psed the thing that is owned
subj the subject
obj the object
io the indirect object
`);

const UNLISTED = "A label of this treebank’s own, which its documentation explains.";

function explainRelation(label) {
  const [base, subtype] = label.split(":");
  if (RELATIONS.has(label) || !RELATIONS.has(base)) return RELATIONS.get(label) ?? UNLISTED;
  const narrower = SUBTYPES.has(subtype) ? `Here ${SUBTYPES.get(subtype)}.` : `“${subtype}” narrows this down.`;
  return RELATIONS.get(`${base}:${subtype}`) ?? `${RELATIONS.get(base)} ${narrower}`;
}

function explainFeature(label) {
  const [, name, layer, given] = label.match(/^(\w+)(?:\[(\w+)\])?=(.*)/) ?? [];
  if (!FEATURES.has(name)) return UNLISTED;
  const [meaning, ...values] = FEATURES.get(name).split("|");
  const meanings = glossary(["Yes yes", "No no", ...values].join("\n"));
  const value = given.split(",").map((one) => meanings.get(one) ?? `“${one}”`).join("; or ");
  return `${meaning}${layer ? `, for ${LAYERS.get(layer) ?? `“${layer}”`}` : ""}: ${value}.`;
}

// For each column, a function from a label and the sentence's language to an explanation.
const EXPLAINERS = {
  upos: (tag) => PARTS_OF_SPEECH.get(tag) ?? UNLISTED,
  xpos: (tag, language) =>
    ["en", ""].includes(language) && ENGLISH_TAGS.has(tag) ? `In English treebanks, ${ENGLISH_TAGS.get(tag)}.` : UNLISTED,
  feats: explainFeature,
  deprel: explainRelation,
  deps: (arc) => explainRelation(arc.replace(/^.*?:/, "")),
};
